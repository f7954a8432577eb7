"""The child processes that choose computer players' moves, away from the event loop.

A worker has up to three: one for the heuristic players (`pool.py`), one that searches
(`search.py`), and one that compiles the search engines (`compiler.py`).
"""
