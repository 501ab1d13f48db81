"""Talking to GitHub. Nothing here needs a database."""
