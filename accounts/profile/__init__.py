"""A player's own settings: profile, photo, language and deleting the account."""
