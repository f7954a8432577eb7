"""Deleting an account, and removing its names from text."""
