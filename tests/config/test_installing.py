"""`run.py` and the real pip, against a folder of small packages that stands in for PyPI."""

import io
import os
import shutil
import sqlite3
import subprocess
import sys
import tarfile
import zipfile
from contextlib import closing

import pytest
from packaging.requirements import Requirement

from tests.support.server import ROOT

SHOW_INSTALLED = """
from importlib.metadata import distributions
print(sorted(f"{d.name} {d.version}" for d in distributions() if d.name in ("numba", "tea")))
"""


@pytest.fixture
def project(tmp_path):
    shutil.copy(ROOT / "run.py", tmp_path)
    (tmp_path / "pyproject.toml").write_text("[project]")
    (tmp_path / "requirements.txt").write_text('# A comment\ntea; os_name != "none"\nnumba>=1\n')
    (tmp_path / "manage.py").write_text(SHOW_INSTALLED)
    (tmp_path / "index").mkdir()
    return tmp_path


def add_wheel(project, name, version):
    with zipfile.ZipFile(project / f"index/{name}-{version}-py3-none-any.whl", "w") as wheel:
        folder = f"{name}-{version}.dist-info"
        wheel.writestr(
            f"{folder}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
        )
        wheel.writestr(f"{folder}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr(f"{folder}/RECORD", "")


def add_source_that_does_not_build(project, name, version):
    with tarfile.open(project / f"index/{name}-{version}.tar.gz", "w:gz") as source:
        source.addfile(tarfile.TarInfo(f"{name}-{version}/README"), io.BytesIO())


def run_script(project):
    env = {name: value for name, value in os.environ.items() if not name.startswith("PIP_")}
    env |= {"PIP_CONFIG_FILE": os.devnull, "PIP_NO_INDEX": "1", "PIP_FIND_LINKS": "index"}
    command = [sys.executable, "run.py"]
    return subprocess.run(
        command, cwd=project, env=env, text=True, capture_output=True, timeout=300
    )


@pytest.mark.slow
def test_a_first_run_takes_wheels_and_goes_on_without_numba(project):
    add_source_that_does_not_build(project, "numba", "2")
    failed = run_script(project)
    assert failed.returncode == 1
    assert failed.stderr.endswith("No matching distribution found for tea\n")

    add_wheel(project, "tea", "1")
    add_source_that_does_not_build(project, "tea", "2")
    first = run_script(project)
    assert first.stdout == "['tea 1']\n", first.stderr
    assert "no numba for this computer" in first.stderr
    with closing(sqlite3.connect(project / ".venv.lock")) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        assert run_script(project).stderr == "", "with nothing to install, it waits for nobody"

    (project / "requirements.txt").write_text("tea\nnumba>=1,<3\n")
    (project / "index/numba-1-py3-none-any.whl").write_text("a download that broke off")
    assert run_script(project).returncode == 1, (
        "a wheel exists, so the next run should try it again"
    )

    add_wheel(project, "numba", "1")
    assert run_script(project).stdout == "['numba 1', 'tea 1']\n"


def test_waiting_for_another_install_is_announced_and_ends(project):
    script = project / "run.py"
    script.write_text(script.read_text().replace("LOCK_SECONDS = 1800", "LOCK_SECONDS = 0.1"))
    with closing(sqlite3.connect(project / ".venv.lock")) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        notice, refusal = run_script(project).stderr.splitlines()
    assert notice.startswith("Waiting for another run.py")
    assert refusal.startswith("Gave up waiting")


@pytest.mark.parametrize(
    ("system", "machine", "python", "numba"),
    [
        ("darwin", "x86_64", "3.13", ["0.62.1"]),
        ("darwin", "x86_64", "3.14", []),
        ("darwin", "arm64", "3.14", ["0.62.1", "0.68.1"]),
        ("linux", "x86_64", "3.14", ["0.62.1", "0.68.1"]),
    ],
)
def test_the_package_asks_an_intel_mac_only_for_a_numba_with_wheels(system, machine, python, numba):
    computer = {"sys_platform": system, "platform_machine": machine, "python_version": python}
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    wanted = [Requirement(line) for line in lines if line.startswith("numba")]
    ranges = [each.specifier for each in wanted if each.marker.evaluate(computer)]
    assert [version for each in ranges for version in each.filter(["0.62.1", "0.68.1"])] == numba
