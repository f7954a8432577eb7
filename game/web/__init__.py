"""The pages and HTTP API of tables and matches. They use only `game.services` and `selectors`."""
