"""Typed facts that rules read, each with its source."""
