"""From issue text, logs and models to a report. Knows nothing of GitHub or the service.

Nothing is imported here: code in the sandbox loads this package with few libraries installed.
"""
