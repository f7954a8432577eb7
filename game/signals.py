"""Signals that tell other code what has happened. Those about tables follow the commit.

A crash can lose one, so back a receiver with a sweep. Receivers may run on the thread that stores
every move, so they should only wake a task of their own.
"""

from django.dispatch import Signal

worker_started = Signal()
"""A worker's runtime has started. It is sent on the event loop, for `repeat_in_background`."""
table_changed = Signal()
"""A table was changed from outside its sockets, as by the admin. The argument is `table_id`."""
match_finished = Signal()
"""A match has ended, though its record may be sealed. The arguments: `table_id`, `match_id`."""
table_finished = Signal()
"""A tournament's table will play no more. The argument is `table_id`."""
matches_voided = Signal()
"""An admin has voided finished matches. The arguments are `table_ids` and `match_ids`."""
club_membership_asked = Signal()
"""Its receiver answers whether `user` belongs to the club with the code `club`."""
turn_came_while_away = Signal()
"""The turn has passed to a player with no socket there. The arguments: `table_id`, `user_id`."""
