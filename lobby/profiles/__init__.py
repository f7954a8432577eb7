"""A player's public page, their history of points, and the export of their data."""
