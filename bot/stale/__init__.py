"""Marks the issues that have long waited on their reporters, and no others."""

from bot.stale.sweeping import sweep

__all__ = ["sweep"]
