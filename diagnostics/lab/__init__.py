"""The only place where a stranger's model is parsed or run."""
