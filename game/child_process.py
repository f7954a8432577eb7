"""Ending a child process with its parent, even if the parent is killed."""

import multiprocessing
import os
import sys
import threading
from collections.abc import Callable


def on_parent_exit(callback: Callable[[], object]) -> None:
    """Call `callback`, on a background thread, once the parent process has ended.

    Unless multiprocessing started this process, its stdin must be a pipe from the parent.
    """

    def wait_and_call() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        else:
            # Not `sys.stdin.read`, whose lock would crash the interpreter on an ordinary exit.
            os.read(sys.stdin.fileno(), 1)
        callback()

    threading.Thread(target=wait_and_call, daemon=True).start()
