"""Signals that tell other code what has happened at a table. Each is sent after the commit."""

from django.dispatch import Signal

table_changed = Signal()
"""A table was changed from outside its sockets, by the admin or quick match for example.

Arguments: `table_id`, and `events`, the new `LoggedEvent`s. They may hold hidden cards.
"""
