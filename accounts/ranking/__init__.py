"""Storing rated matches, and the leaderboards that they feed."""
