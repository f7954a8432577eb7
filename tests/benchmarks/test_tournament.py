import subprocess
import sys

import pytest

from tests.support.server import ROOT


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="the benchmark sets a limit on open files")
def test_a_tiny_tournament_is_played_to_its_end():
    tiny = "--players 4 --rounds 1 --tables 1"
    command = [sys.executable, "-m", "benchmarks.tournament", *tiny.split()]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=300)

    assert run.returncode == 0, run.stderr
    assert "finished: 2 tables, 2 points" in run.stdout
    assert "nan" not in run.stdout.splitlines()[1]
