"""The commands that work on local files. Each module holds one click `command`."""
