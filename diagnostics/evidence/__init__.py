"""Text, logs and archives: told by content, decoded and cleaned once."""
