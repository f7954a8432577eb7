"""The helpers that every JSON route uses, and the routes about one's own account."""
