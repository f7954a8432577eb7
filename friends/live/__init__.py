"""What a worker does for the users who are connected to it."""
