"""Make the puzzles: python -m scripts.puzzles GAME. See docs/puzzles.md."""
