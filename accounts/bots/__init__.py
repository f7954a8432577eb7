"""API tokens and bot accounts, for members who write their own programs."""
