"""The home page, the live list of tables and the leaderboard."""
