"""Step through a match, ask the computer for a move in it, or play on from a position."""
