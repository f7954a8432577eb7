"""What every WebSocket of the site shares. Nothing here knows about tables."""
