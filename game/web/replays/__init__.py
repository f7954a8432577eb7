"""Going through a match again, asking the computer about it, and playing on from it."""
