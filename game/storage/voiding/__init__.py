"""Voiding a finished match, and recomputing the ratings and rewards that came after it."""
