"""A report as a reply, or in a terminal."""
