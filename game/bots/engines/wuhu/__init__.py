"""Wuhu Qi by alpha-beta search, with its small endgames solved."""
