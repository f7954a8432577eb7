import subprocess
import sys

import psutil
import pytest

from tests.support.server import ROOT
from tests.support.services import wait_until

CHILD = """
import os, time
from game.child_process import on_parent_exit
on_parent_exit(lambda: os._exit(0))
print(os.getpid(), flush=True)
time.sleep(120)
"""
PARENTS = {
    "subprocess": "child = subprocess.Popen([sys.executable, '-c', CHILD], stdin=subprocess.PIPE)",
    "multiprocessing": "get_context('spawn').Process(target=exec, args=[CHILD, {}]).start()",
}


@pytest.mark.parametrize("start_child", PARENTS.values(), ids=PARENTS)
def test_a_child_ends_when_its_parent_is_killed(start_child):
    code = (
        "import subprocess, sys, time; from multiprocessing import get_context\n"
        f"CHILD = {CHILD!r}\n{start_child}\ntime.sleep(120)"
    )
    with subprocess.Popen([sys.executable, "-c", code], cwd=ROOT, stdout=subprocess.PIPE) as parent:
        try:
            child = psutil.Process(int(parent.stdout.readline()))
            with pytest.raises(psutil.TimeoutExpired):
                child.wait(0.2)
        finally:
            parent.kill()
    wait_until(lambda: not child.is_running() or child.status() == psutil.STATUS_ZOMBIE)
