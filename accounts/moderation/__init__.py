"""Bans, mutes, blocks and the word filter."""
