import hashlib
import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from game.rules.cards import DECK
from tests.support.doudizhu import make_setup
from tests.support.matches import random_record
from tests.support.records import DEAL_FORGERIES
from tests.support.server import MANAGE, run_command

RECORD, SCORES = random_record("doudizhu", 1)
LEGAL = {"legal": True, "scores": SCORES}


@pytest.fixture
def verify(tmp_path):
    def run_verify(content):
        path, output, status = tmp_path / "records.json", StringIO(), 0
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        try:
            call_command("verify", "--json", path, stdout=output)
        except SystemExit as stop:
            status = stop.code
        except CommandError as error:
            return error.returncode, str(error)
        return status, [json.loads(line) for line in output.getvalue().splitlines()]

    return run_verify


def make_proven_record(secret="tea", nonces=("a", "", "c"), redeal=2):
    """Return a record dealt as docs/records.md describes, without using our own code."""

    def digest(label):
        return hashlib.sha256(f"{secret}:{','.join(nonces)}:{redeal}:{label}".encode()).hexdigest()

    deck = sorted(DECK, key=digest)
    *hands, kitty = (" ".join(deck[top : top + 17]) for top in (0, 17, 34, 51))
    commitment = hashlib.sha256(secret.encode()).hexdigest()
    return {
        **RECORD,
        "moves": [],
        "setup": {"hands": hands, "kitty": kitty, "first": int(digest("first"), 16) % 3},
        "proof": {"commitment": commitment, "secret": secret, "nonces": nonces, "redeal": redeal},
    }


@pytest.mark.parametrize(
    "content",
    [
        json.dumps([RECORD, RECORD], indent=2).encode(),
        f"{json.dumps(RECORD)}\r\n\r\n{json.dumps(RECORD)}".encode("utf-8-sig"),
        json.dumps([RECORD, RECORD]).encode("utf-16"),
    ],
    ids=["list", "lines", "utf-16"],
)
def test_a_file_may_hold_a_list_or_lines(verify, content):
    assert verify(content) == (0, [LEGAL, LEGAL])


def test_an_unfinished_record_has_no_scores(verify):
    assert verify({**RECORD, "moves": []}) == (0, [{"legal": True, "scores": None}])


def test_an_illegal_record_names_its_move_and_the_rest_are_still_judged(verify):
    bad = {**RECORD, "setup": make_setup("JQKA2"), "moves": ["bid 3", "Jd Qd Kd Ad 2d"]}
    verdict = {"legal": False, "move": 1, "reason": "a straight cannot contain a 2"}
    assert verify([bad, RECORD]) == (1, [verdict, LEGAL])


@pytest.mark.parametrize(
    ("change", "move"),
    [
        ({"moves": [*RECORD["moves"], "pass"]}, len(RECORD["moves"])),
        ({"moves": ["pass", 7]}, 1),
        ({"game": "mahjong"}, None),
        ({"options": {"colour": "red"}}, None),
        ({"options": {"wild": 0}}, None),
        ({"setup": []}, None),
        ({"moves": [], "ending": {"kind": "resign", "seat": 0}}, None),
    ],
)
def test_the_verdict_names_a_move_only_if_a_move_is_at_fault(verify, change, move):
    status, [verdict] = verify({**RECORD, **change})
    assert (status, verdict["legal"], verdict["move"]) == (1, False, move)


def test_a_proof_is_checked(verify):
    honest = make_proven_record()
    assert verify(honest)[0] == 0
    for change in ({"secret": "coffee"}, {"nonces": ["a", "b", "c"]}, {"redeal": 0}):
        status, [verdict] = verify({**honest, "proof": {**honest["proof"], **change}})
        assert (status, verdict["move"]) == (1, None)


@pytest.mark.parametrize("change", DEAL_FORGERIES)
def test_a_changed_card_secret_or_nonce_fails(verify, change):
    status, [verdict] = verify(DEAL_FORGERIES[change](make_proven_record()))
    assert (status, verdict["legal"], verdict["move"]) == (1, False, None)
    assert "proof" in verdict["reason"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no records"),
        (b"\xff\xd8\xff\xe0 a photo", "not text"),
        (b'{"game": "doudizhu",\n "moves": [', "line 2: broken JSON"),
        (b'{"a":' * 50_000, "nested too deeply"),
        (b"[1]", "expected a record"),
        ({**RECORD, "format": 2}, "only records of format 1"),
        ({**RECORD, "note": "x" * 2**20}, "at most 1048576 bytes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_not_records(verify, content, cause):
    status, message = verify(content)
    assert status == 2
    assert cause in message


def test_the_limit_is_for_one_record_and_not_for_the_file(verify):
    line = json.dumps({**RECORD, "note": "x" * 400_000}) + "\n"
    assert verify(line.encode() * 9) == (0, [LEGAL] * 9)


@pytest.mark.slow
def test_the_command_prints_only_verdicts_and_needs_no_database(tmp_path):
    (tmp_path / "one.json").write_text(json.dumps(RECORD))
    result = run_command([*MANAGE, "verify", tmp_path / "one.json"], tmp_path)
    assert (result.returncode, result.stdout) == (0, f"record 1: legal, scores {SCORES}\n")
    absent = run_command([*MANAGE, "verify", tmp_path / "none.json"], tmp_path)
    assert (absent.returncode, absent.stdout, absent.stderr.count("\n")) == (2, "", 1)
    assert not (tmp_path / "teahouse.sqlite3").exists()


@pytest.mark.parametrize(
    ("ending", "scores"),
    [
        ({"kind": "resign", "seat": 1}, [1, -1]),
        ({"kind": "timeout", "seat": 0}, [-1, 1]),
        ({"kind": "agreement", "seat": None}, [0, 0]),
        ({"kind": "resign", "seat": 2}, None),
        ({"kind": "resign", "seat": None}, None),
        ({"kind": "boredom", "seat": 0}, None),
    ],
)
def test_a_board_game_may_end_off_the_board(verify, ending, scores):
    status, [verdict] = verify({"format": 1, "game": "gomoku", "moves": ["h8"], "ending": ending})
    assert (status, verdict.get("scores")) == (0 if scores else 1, scores)


@pytest.mark.parametrize(
    ("position", "reason"),
    [
        ({"black": "c3", "white": "C3"}, "c3 has two stones"),
        ({"black": "f1"}, "“f1” is not a point from a1 to e5"),
        ({"black": "a1", "turn": "red"}, "the set-up's “turn” must be black or white"),
        ({"blak": "a1"}, "a position has no “blak”"),
    ],
)
def test_an_impossible_position_is_refused_with_its_reason(verify, position, reason):
    record = {"format": 1, "game": "wuhu", "setup": position, "moves": []}
    assert verify(record) == (1, [{"legal": False, "move": None, "reason": reason}])


def test_a_broken_record_has_its_line_among_the_verdicts_of_the_others(tmp_path):
    path, output = tmp_path / "records.jsonl", StringIO()
    path.write_text(f"{json.dumps(RECORD)}\noops\n{json.dumps(RECORD)}\n")
    reason = "line 2: expected a record, which is a JSON object"
    with pytest.raises(CommandError, match=reason) as stop:
        call_command("verify", "--json", path, stdout=output)
    broken = {"legal": False, "move": None, "reason": reason}
    verdicts = list(map(json.loads, output.getvalue().splitlines()))
    assert (stop.value.returncode, verdicts) == (2, [LEGAL, broken, LEGAL])


def test_the_format_is_detected_from_the_content_and_not_the_name(verify):
    taken = {"legal": False, "move": 1, "reason": "h8 is not empty"}
    assert verify(b"(;GM[4];B[hh];W[hh])") == (1, [taken])


@pytest.mark.parametrize("is_terminal", [True, False])
def test_only_a_terminal_gets_a_progress_bar(tmp_path, monkeypatch, is_terminal):
    path, output, errors = tmp_path / "games.txt", StringIO(), StringIO()
    path.write_text("h8 i9 j10\n" * 3)
    output.isatty = errors.isatty = lambda: is_terminal
    monkeypatch.setattr("sys.stderr", errors)
    call_command("verify", path, stdout=output)
    assert output.getvalue().count("legal, unfinished\n") == 3
    assert "%|" in errors.getvalue() if is_terminal else errors.getvalue() == ""
