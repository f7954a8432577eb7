"""Quick match: a queue of people who want a game, seated only when a table can start."""
