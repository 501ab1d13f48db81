"""Fixes for the reporter's installation, worked out from dated tables. See docs/tables.md."""
