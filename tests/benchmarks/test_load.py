import platform
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.support.services import find_program

ROOT = Path(__file__).parents[2]
pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(platform.system() != "Linux", reason="the benchmark reads /proc"),
]


def run_tiny_benchmark(*arguments):
    find_program("node")
    find_program("redis-server")
    tiny = "--server daphne --scale 0.006 --pace 10 --seconds 1.5 --warm-up 0.1"
    command = [sys.executable, "-m", "benchmarks.load", *arguments, *tiny.split()]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=300)
    assert run.returncode == 0, run.stderr
    return run.stdout


def test_a_tiny_run_counts_moves_of_both_games_without_faults():
    report = run_tiny_benchmark("cards")

    shown = re.findall(r"moves shown / due \| (\d+)", report)
    assert [int(count) > 0 for count in shown] == [True, True], report
    assert re.findall(r"faults \| (.*?) \|", report) == ["none met", "none met"]


def test_tiny_runs_of_the_other_set_ups_have_no_faults(postgres, tmp_path):
    url, chart = postgres.create_database(), tmp_path / "chart.svg"
    flags = "--rivals", "--database-url", url, "--chart", str(chart)

    report = run_tiny_benchmark("rated", "watchers", "crowd", "ramp", *flags)

    assert re.findall(r"faults \| (.*?) \|", report) == ["none met"] * 4, report
    assert "daphne" in "".join(ElementTree.parse(chart).getroot().itertext())


def test_half_of_the_trials_run_the_baseline_checkout(tmp_path):
    (tmp_path / "manage.py").write_text(
        f"import os, sys\nopen('starts', 'a').write('x')\nos.chdir({str(ROOT)!r})\n"
        "os.execv(sys.executable, [sys.executable, *sys.argv])"
    )

    report = run_tiny_benchmark("moves", f"--baseline={tmp_path}")

    assert (tmp_path / "starts").read_text() == "xxx"
    rows = re.findall(r"CPU a move, ms: .*", report)
    assert [len(re.findall(r"\d\.\d{3}", row)) for row in rows] == [3, 3], report
