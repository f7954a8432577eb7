"""Hashing, changing and resetting passwords."""
