"""People: users, guests, tokens, profiles and the ledger of points."""
