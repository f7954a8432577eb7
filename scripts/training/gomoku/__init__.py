"""Trains Gomoku's network from self-play alone. This needs PyTorch; the engine does not."""
