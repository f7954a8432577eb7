"""Gomoku 五子棋."""
