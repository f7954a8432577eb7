import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from game import bots
from tests.support.reviews import LEFT_A_THREE


def run_review(tmp_path, content, *flags, encoding="utf-8"):
    """Return the exit code and the lines that were printed."""
    (path := tmp_path / "records").write_text(content, encoding)
    output, code = StringIO(), 0
    try:
        call_command("review", *flags, str(path), stdout=output)
    except SystemExit as error:
        code = error.code
    except CommandError as error:
        code = error.returncode
        output.write(str(error))
    return code, output.getvalue().splitlines()


@pytest.mark.slow
def test_each_record_gets_a_line_in_the_published_form(engines, tmp_path):
    unfinished, illegal = ({"game": "wuhu", "moves": moves} for moves in ([], ["c3", "c3"]))
    content = "\n".join(map(json.dumps, [LEFT_A_THREE, illegal, unfinished]))
    code, lines = run_review(tmp_path, content, "--json", "--seed", "3")
    review, refusal, empty = map(json.loads, lines)
    assert (code, refusal["move"], empty["moves"], empty["accuracy"]) == (1, 1, [], [100, 100])
    assert review["accuracy"][0] > review["accuracy"][1]
    assert [move["move"] for move in review["moves"]] == LEFT_A_THREE["moves"]
    assert all({"seat", "best", "chance", "loss", "mark"} <= set(move) for move in review["moves"])
    assert (review["moves"][-1]["chance"], review["moves"][-1]["mark"]) == (1, None)


@pytest.mark.slow
def test_another_programs_file_is_reviewed_in_words(engines, tmp_path):
    code, lines = run_review(tmp_path, " ".join(LEFT_A_THREE["moves"][:6]), encoding="utf-16")
    assert (code, lines[0]) == (0, "record 1: Gomoku")
    assert lines[-1].startswith("  move 5, seat 1: a1 (blunder, left an open three). Better: h")


def test_an_unreadable_file_and_a_missing_engine_exit_2(tmp_path, monkeypatch):
    assert run_review(tmp_path, "{")[0] == 2
    monkeypatch.setattr(bots, "has_engine", lambda game: False)
    monkeypatch.setattr(bots, "_has_numba", lambda: False)
    code, (line,) = run_review(tmp_path, json.dumps(LEFT_A_THREE))
    assert (code, line.startswith("Cannot review gomoku. numba is not installed")) == (2, True)
