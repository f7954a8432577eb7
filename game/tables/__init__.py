"""A table's state machine. It does no I/O: an action adds events to a Draft, or refuses."""
