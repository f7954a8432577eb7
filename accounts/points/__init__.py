"""The ledger of points, and the rewards, penalties and titles that rest on it."""
