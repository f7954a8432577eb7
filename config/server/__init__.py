"""From one command to a running site: port, database, Redis and workers."""
