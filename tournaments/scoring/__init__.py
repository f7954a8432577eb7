"""Scores and tie-breaks, as pure functions of a tournament's history."""
