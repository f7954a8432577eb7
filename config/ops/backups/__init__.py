"""A copy of the whole site in one file, which fits SQLite and PostgreSQL alike."""
