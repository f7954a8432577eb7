#!/usr/bin/env python3
"""Django's commands, plus `serve`."""

import sys

if __name__ == "__main__":
    from config.cli import manage

    manage(sys.argv[1:])
