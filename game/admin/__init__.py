"""Admin pages of tables and matches. None shows a log or a record, so none leaks a card."""

from game.admin import matches, reports, tables

__all__ = ["matches", "reports", "tables"]
