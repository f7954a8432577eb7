"""Puzzles: positions in which the player on turn can force a win."""
