"""The home page, the list of tables, quick match, leaderboards and players' pages."""
