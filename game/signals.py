"""Signals that tell other code what has happened at a table. Each is sent after the commit."""

from django.dispatch import Signal

table_changed = Signal()
"""A table was changed from outside its sockets, as by the admin. The argument is `table_id`."""
