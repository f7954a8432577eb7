"""The pages of tournaments, their live updates and their downloads."""
