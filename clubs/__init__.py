"""Clubs: the same people, who meet again and again."""
