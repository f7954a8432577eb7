"""Tables in a running server. Read `consumer.py`, then `replica.py`, then `runtime.py`."""
