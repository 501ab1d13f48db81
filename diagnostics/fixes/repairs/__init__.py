"""The fixes that change a model: one file for each, and each only writes text."""
