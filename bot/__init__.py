"""What knows GitHub or runs the service."""
