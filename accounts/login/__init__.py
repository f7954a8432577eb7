"""Signing up and logging in with a name and a password, built on django-allauth."""
