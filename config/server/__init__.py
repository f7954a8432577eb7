"""Launching the site: the port, the database, Redis and the worker processes."""
