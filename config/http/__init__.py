"""Handling HTTP requests: the ASGI handler, middleware and error responses."""
