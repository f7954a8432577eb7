"""Dou Dizhu 斗地主."""
