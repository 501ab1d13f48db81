"""The commands and scripts that get posted."""
