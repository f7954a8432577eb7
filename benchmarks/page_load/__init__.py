"""Measures how soon pages open in Chromium on a slow line. See docs/performance.md."""
