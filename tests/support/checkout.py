"""Clone the working tree, uncommitted changes included."""

import shutil
import subprocess
import sys

from tests.support.server import ROOT
from tests.support.services import find_program

_UNTRACKED = shutil.ignore_patterns(".*_cache", ".git", ".venv*", "__pycache__", "data", "node_*")


def make_fresh_clone(folder):
    origin, clone = folder / "origin", folder / "my teahouse 茶馆"
    shutil.copytree(ROOT, origin, ignore=_UNTRACKED)
    git = [find_program("git"), "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for step in (
        ["init"],
        ["add", "."],
        ["commit", "--no-gpg-sign", "-m", "."],
        ["clone", ".", clone],
    ):
        subprocess.run([*git, *step], cwd=origin, check=True, capture_output=True)
    return clone


def copy_source(folder):
    """Copy what a server needs, so that a test may edit it. Return the command that serves it."""
    apps = [path.parent.name for path in ROOT.glob("*/migrations")]
    for name in (*apps, "locale", "static", "templates"):
        shutil.copytree(ROOT / name, folder / name)
    return [sys.executable, shutil.copy(ROOT / "manage.py", folder), "serve"]
