import platform
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.services import find_program

ROOT = Path(__file__).parents[2]


@pytest.mark.slow
@pytest.mark.skipif(platform.system() != "Linux", reason="the benchmark reads /proc")
def test_a_tiny_run_counts_moves_of_both_games_without_faults():
    find_program("node")
    find_program("redis-server")
    tiny = "cards --server daphne --scale 0.006 --pace 10 --seconds 1.5 --warm-up 0.1"
    command = [sys.executable, "-m", "benchmarks.load", *tiny.split()]

    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=300)

    assert run.returncode == 0, run.stderr
    shown = re.findall(r"moves shown / due \| (\d+)", run.stdout)
    assert [int(count) > 0 for count in shown] == [True, True], run.stdout
    assert re.findall(r"faults \| (.*?) \|", run.stdout) == ["none met", "none met"]
