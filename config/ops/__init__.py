"""What a host watches and relies on: health, metrics, logs and draining."""
