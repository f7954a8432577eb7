"""Backups: the whole site in one file, which restores to SQLite and PostgreSQL alike."""
