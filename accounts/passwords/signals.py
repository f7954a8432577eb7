"""Signals about passwords."""

from django.dispatch import Signal

password_replaced = Signal()
"""`user` has changed or reset their password. End whatever the old one could have set up."""
