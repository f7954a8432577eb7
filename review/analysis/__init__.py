"""Judges the moves of a match. A library without Django; `docs/review.md` gives its method.

Importing it loads no engine. Only `MatchReviewer`'s methods do, so a server calls them in a child.
"""
