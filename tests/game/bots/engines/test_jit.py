import ast
import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from game import bots

jit = pytest.importorskip("game.bots.engines.jit")
GAME = Path(bots.__file__).parents[1]
COUNT_CACHE_HITS = """
from game.bots.engines.gomoku import patterns
print(sum(patterns._classify_lines.stats.cache_hits.values()))
"""


def test_a_copy_reuses_compiled_code_until_its_source_changes(tmp_path):
    def is_loaded_from_cache(copy):
        environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        command = [sys.executable, "-c", COUNT_CACHE_HITS]
        return int(subprocess.check_output(command, cwd=tmp_path / copy, env=environment)) > 0

    for copy in ("first", "second"):
        ignored = shutil.ignore_patterns("__pycache__")
        shutil.copytree(GAME, tmp_path / copy / "game", ignore=ignored, copy_function=shutil.copy)
    assert not is_loaded_from_cache("first")
    assert is_loaded_from_cache("second")

    with (tmp_path / "second/game/rules/boards.py").open("a") as source:
        source.write("CHANGED = True\n")
    assert not is_loaded_from_cache("second")
    assert is_loaded_from_cache("first")


@pytest.mark.parametrize("game", bots.LADDERS)
def test_the_cache_key_covers_every_constant_that_compiled_code_imports(game):
    sources, imported = jit.list_sources(game), set()
    for path in sources:
        if "@jit" in (text := path.read_text(encoding="utf-8")):
            imported |= {
                Path(find_spec(node.module).origin)
                for node in ast.walk(ast.parse(text))
                if isinstance(node, ast.ImportFrom)
                and node.module.startswith("game.")
                and not node.module.startswith("game.bots.engines")
                and any(alias.name.isupper() for alias in node.names)
            }
    assert imported
    assert imported <= set(sources)


def test_only_the_most_recently_used_versions_are_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(jit, "_find_cache_root", lambda: tmp_path)
    for date, name in enumerate(["wuhu-a", "gomoku-c", "gomoku-b", "gomoku-a"]):
        (tmp_path / f"teahouse-{name}").mkdir()
        os.utime(tmp_path / f"teahouse-{name}", (date, date))

    current = jit.get_cache_folder.__wrapped__("gomoku")

    kept = {path.name.removeprefix("teahouse-") for path in tmp_path.iterdir() if path != current}
    assert kept == {"wuhu-a", "gomoku-b", "gomoku-a"}
    assert current.is_dir()
