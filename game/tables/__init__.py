"""A table's state machine, with no I/O. An action adds events to a change, or raises Refusal."""
