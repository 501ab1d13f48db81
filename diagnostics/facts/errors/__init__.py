"""Errors that several rules read, one module for each topic."""
