"""Admin pages of tables and matches. None shows a log or a record, so none leaks a card."""

from game.admin import matches, practice, reports, tables

__all__ = ["matches", "practice", "reports", "tables"]
