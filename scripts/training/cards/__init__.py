"""Trains the card games' networks by self-play."""
