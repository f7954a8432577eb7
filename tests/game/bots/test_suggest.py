import io
import json
import subprocess
import sys

import pytest
from django.core.management import CommandError, call_command

from game.records.verifier import Legal, verify_record
from game.rules import GAMES
from tests.support.matches import random_record
from tests.support.server import MANAGE, build_environment

GOMOKU = {"game": "gomoku", "moves": ["h8", "a1", "h9", "a2", "h10", "a3", "h11", "h7"]}


@pytest.fixture
def suggest(monkeypatch):
    def run(content, *options):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(content))))
        output, status = io.StringIO(), 0
        try:
            call_command("suggest", "--level=easy", *options, stdout=output, stderr=io.StringIO())
        except SystemExit as stop:
            status = stop.code
        return status, output.getvalue().splitlines()

    return run


def test_it_answers_each_line_before_it_reads_the_next(tmp_path, engines):
    command = [*MANAGE, "suggest", "--seed", "1", "--seconds", "0.02"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, env=build_environment(tmp_path), **pipes) as process:
        for game in GAMES:
            record, _ = random_record(game, 1)
            record["moves"] = record["moves"][:6]
            print(json.dumps(record), file=process.stdin, flush=True)
            record["moves"].append(process.stdout.readline().strip())
            assert isinstance(verify_record(record), Legal)
        process.stdin.close()
        assert process.wait() == 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_it_reads_lines_as_people_save_them(suggest, encoding):
    text = f"{json.dumps(GOMOKU)}\r\n\r\n{json.dumps(GOMOKU)}"
    assert suggest(text.encode(encoding)) == (0, ["h12", "h12"])


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("{", "broken JSON: a record must be all on one line"),
        ("\udcff", "expected a record"),
        (json.dumps({**GOMOKU, "game": "chess"}), "chess"),
        (json.dumps({**GOMOKU, "moves": ["h8", "h8"]}), "move 1: h8 is not empty"),
        (json.dumps({**GOMOKU, "moves": [*GOMOKU["moves"], "h12"]}), "the match is over"),
        (json.dumps({**GOMOKU, "ending": {"kind": "resign", "seat": 0}}), "the match is over"),
        (json.dumps([GOMOKU, GOMOKU]), "only one record"),
        (json.dumps({**GOMOKU, "note": "x" * 3_000_000}), "at most"),
    ],
    ids=range(8),
)
def test_a_bad_line_gets_its_reason_and_the_next_its_move(suggest, line, reason):
    status, (error, move) = suggest(
        f"{line}\n{json.dumps(GOMOKU)}\n".encode(errors="surrogateescape")
    )
    assert (status, move) == (1, "h12")
    assert error.startswith("error: ")
    assert reason in error


@pytest.mark.parametrize("seconds", ["0", "-1", "nan", "inf", "soon"])
def test_the_seconds_must_make_sense(suggest, seconds):
    with pytest.raises(CommandError, match="--seconds"):
        suggest(b"", f"--seconds={seconds}")
