import json
import os
import random
import re
from collections import Counter
from pathlib import Path

import pytest

from game.records.parsed_game import ParsedGame
from game.records.verifier import Legal, verify_record
from tests.support.records import judge_all_games, read_all_games

WON, LOST, DRAWN = (1, -1), (-1, 1), (0, 0)

# One game in each format. It has no symmetry, so a wrong origin or direction shows.
MOVES = ["b1", "o15", "b2", "n15", "b3", "m15", "b4", "h9", "b5"]
# In GBK, these names end in the bytes of a backslash and a closing bracket.
JSON = f'{{"game": "gomoku", "note": "朴奭 金昞", "moves": {json.dumps(MOVES)}}}\n'
SGF = """(;FF[4]GM[4]SZ[15]PB[金昞]PW[朴奭]RE[B+]
;B[bo];W[oa];B[bn];W[na]
;B[bm];W[ma];B[bl];W[hg];B[bk])
"""
PSQ = """Piskvorky 15x15, 11:11, 0
2,15,0\n15,1,0\n2,14,9\n14,1,9\n2,13,9\n13,1,9\n2,12,9\n8,7,9\n2,11,9
金昞.zip
朴奭.zip
-1
"""
PGN = """[Event "?"]
[Black "金昞"]
[Result "1-0"]
[GameType "61,15"]

1. b1 o15 2. b2 white 3. -- n15 4. b3 m15 5. b4
h9 6. b5 1-0
"""
LIST = "b1，o15，b2　n15 b3 m15 b4 h9 b5\n"
SAMPLES = {"json": JSON, "sgf": SGF, "psq": PSQ, "pgn": PGN, "list": LIST}
WAYS_TO_SAVE = {
    "clean": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-be": lambda text: text.encode("utf-16-be"),
    "gbk": lambda text: text.encode("gbk"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "blank lines": lambda text: ("\n" + text.replace("\n", " \n\n")).encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "capitals": lambda text: (text.replace("b", "B") if text[0] == "{" else text.upper()).encode(),
    "small letters": lambda text: text.lower().encode(),
}


def sgf(body):
    return f"(;GM[4]SZ[15]{body})"


def stones(game):
    return [move.lower() for move in game.record["moves"] if " " not in move]


@pytest.mark.parametrize("name", SAMPLES)
def test_a_file_reads_the_same_however_it_was_saved(name):
    for way, save in WAYS_TO_SAVE.items():
        games = read_all_games(save(SAMPLES[name] * 2))
        assert [(stones(game), game.verdict) for game in games] == [(MOVES, Legal(WON))] * 2, way


@pytest.mark.parametrize("name", SAMPLES)
def test_games_are_read_across_the_edges_of_the_window(name):
    games = read_all_games(SAMPLES[name] * 40, max_bytes=300)
    assert [game.verdict for game in games] == [Legal(WON)] * 40
    assert games[-1].line == SAMPLES[name].count("\n") * 39 + 1


@pytest.mark.parametrize("name", SAMPLES)
def test_a_game_that_is_too_long_is_skipped(name):
    good = SAMPLES[name]
    long = good.replace("金", "x" * 2000).replace("，", " " * 2000)
    fault = f"line {good.count(chr(10)) + 1}: a record may have at most 300 bytes"
    assert judge_all_games(good + long + good, max_bytes=300) == [WON, fault, WON]


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
@pytest.mark.parametrize("padding", ["", " "])
def test_a_long_line_is_not_cut_inside_a_character(encoding, padding):
    name = padding + "五子连珠昞奭" * 14_000
    assert judge_all_games(SGF.replace("金昞", name).encode(encoding)) == [WON]


def test_an_accent_in_latin_1_does_not_swallow_the_next_property():
    [game] = read_all_games(sgf("PB[José]RU[Renju]").encode("latin-1"))
    assert game.record["options"]["rule"] == "renju"


@pytest.mark.parametrize(
    ("good", "old", "new", "outcome"),
    [
        (JSON, '"b5"]}', '"b5",', "line 2: broken JSON: Expecting ',' delimiter"),
        (JSON, '"game"', '"name"', "line 2: a record needs a “game”"),
        (SGF, "B[bk])", "B[bk]", "line 4: broken SGF: the game that starts here lacks"),
        (SGF, "B[bk])", "B[b", "line 4: broken SGF: the game that starts here lacks"),
        (SGF, ";W[ma]", ";W ma]", "line 6: broken SGF: “W” does not belong here"),
        (SGF, "(;FF", "FF", "line 4: broken SGF: “FF[4]"),
        (SGF, "GM[4]", "GM[3]", (None, "line 4: GM[3] is another game; Gomoku is GM[4]")),
        (SGF, "[15]", "[19]", (None, "line 4: the board is 19×19, and Teahouse plays on 15×15")),
        (SGF, "W[na]", "W[pa]", (3, "line 5: “pa” is not a point on the board")),
        (SGF, "W[na]", "B[na]", (3, "line 5: B[na] is played out of turn")),
        (SGF, "W[na]", "W[]", (3, "this game has no passing")),
        (SGF, "W[na]", "AW[na]", (3, "line 5: stones are added or removed in mid-game")),
        (SGF, "B+", "W+R", (None, "line 4: the result in the file is not the result on the board")),
        (SGF, "RE[B+]", "RU[Caro]", (None, "line 4: “Caro” is not the rule")),
        (PSQ, "15x15", "20x20", (None, "line 14: the board is 20×20")),
        (PSQ, "15x15", "big", "line 14: broken PSQ: a game starts with"),
        (PSQ, "14,1,9", "14,0,9", (3, "line 18: “14,0” is not a point on the board")),
        (PSQ, "14,1,9", "oops", "line 18: broken PSQ: “oops” is not a move"),
        (PSQ, "2,11,9", "2,x,9", "line 23: broken PSQ: “2,x,9” is not a move"),
        (PGN, '"1-0"]', '"1-0]', "line 10: broken PGN: a tag must look like"),
        (PGN, "6. b5 1-0", "", "line 14: broken PGN: the moves stop short"),
        (PGN, "b5 1-0", "b5 0-1", (None, "line 8: the Result tag says 1-0, but the moves end in")),
        (PGN, "61,15", "20,8", (None, "line 8: GameType 20 is another game")),
        (PGN, "m15", "--", (6, "this game has no passing")),
        (LIST, "n15", "n16", (3, "“n16” is not a point from a1 to o15")),
    ],
    ids=range(25),
)
def test_a_bad_game_gets_its_place_and_cause_and_the_others_are_read(good, old, new, outcome):
    before, bad, after = judge_all_games(good + good.replace(old, new) + good)
    assert (before, after, type(bad)) == (WON, WON, type(outcome))
    if isinstance(outcome, str):
        assert bad.startswith(outcome)
    else:
        assert (bad[0], bad[1][: len(outcome[1])]) == outcome


def test_a_broken_record_in_an_indented_list_is_one_error():
    text = json.dumps([json.loads(JSON)] * 3, indent=2).replace('"h9",', '"h9"', 1)
    assert judge_all_games(text) == ["line 14: broken JSON: Expecting ',' delimiter", WON, WON]


@pytest.mark.parametrize("name", ["sgf", "psq", "pgn"])
def test_a_title_above_the_games_is_no_game(name):
    assert judge_all_games("Friday's games\n\n" + SAMPLES[name]) == [WON]


def test_pgn_takes_its_tags_in_any_order():
    assert judge_all_games(('[Site "PlayOK"]\n' + PGN) * 2) == [WON, WON]


def test_in_pgn_a_dash_is_a_pass_if_that_player_is_on_turn():
    assert judge_all_games(PGN.replace("white", "black")) == [(4, "this game has no passing")]


def test_sgf_follows_the_main_line_past_comments_and_variations():
    [game] = read_all_games(sgf(r"C[a \] (;B[aa\] \\];B[hh](;W[ha](;B[ah])(;B[bb]))(;W[cc])"))
    assert game.record["moves"] == ["h8", "h15", "a8"]


def test_sgf_sets_up_rectangles_and_takes_the_turn_from_the_first_move():
    [game] = read_all_games(sgf("AddBlack[aa:bb]AW[oo];AE[ab];W[hh]"))
    assert game.record["setup"] == {"black": "b14 a15 b15", "white": "o1", "turn": "white"}


@pytest.mark.parametrize(
    ("result", "scores"),
    [("B+Resign", WON), ("W+T", LOST), ("Draw", DRAWN), ("B+", None), ("W+F", None), ("?", None)],
)
def test_an_ending_off_the_board_counts_only_if_the_file_tells_how(result, scores):
    assert judge_all_games(sgf(f"RE[{result}];B[hh]")) == [scores]


def test_six_in_a_row_wins_unless_play_goes_on_or_the_file_names_another_rule():
    six = "a1 a9 b1 c9 c1 e9 e1 g9 f1 i9 d1"
    assert judge_all_games(six) == [WON]
    [game] = read_all_games(six + " k9")
    assert (game.record["options"]["rule"], game.verdict) == ("standard", Legal(None))
    assert judge_all_games(LIST.strip() + " k9") == [(9, "the match is over")]
    [game] = read_all_games(PSQ + "1,Renju_1\n")
    assert game.record["options"]["rule"] == "renju"


def test_in_pgn_a_fourth_stone_means_place_two_and_the_result_is_the_openers():
    text = '[Result "1-0"]\n1. a1 o15 2. a3 n15 {hm} 3. a5 -- 4. white -- 5. m15! (5. h8) a7'
    [game] = read_all_games(text + " 6. l15 a9 7. k15 1-0")
    assert game.record["moves"][3:8] == ["place two", "n15", "a5", "take white", "m15"]
    assert game.verdict == Legal(WON)


@pytest.mark.parametrize(
    "text",
    [
        "".join(MOVES),
        "\n".join(MOVES),
        "# Friday\n1. b1 o15\n2. b2 n15\n3. b3 m15\n4. b4 h9\n5. b5\n1-0",
        "1.b1 2.o15 3.b2 4.n15\n5.b3 6.m15 7.b4 8.h9 9.b5",
        "b1 o15 b2 n15\nb3 m15 b4 h9\nb5",
    ],
)
def test_a_list_may_be_laid_out_as_people_write_it(text):
    assert [game.record["moves"] for game in read_all_games(text)] == [MOVES]


def test_lines_that_may_be_one_game_or_two_are_not_guessed_at():
    for text in ("h8 i9 j10\nc1 c2 c3", "h8 i9 j10\n" + LIST):
        [message] = judge_all_games(text)
        assert message.startswith("line 1: the lines from here may be one game or several")
    assert judge_all_games("h8 i9 j10 *\nc1 c2 c3 *") == [None, None]
    assert judge_all_games("h8 i9 j10\nh8 c2 c3") == [None, None]


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file_gives_only_verdicts_and_clear_errors(name):
    rng, kinds = random.Random(name), Counter()
    fragments = re.findall(rb"\w+|.", "".join(SAMPLES.values()).encode(), re.S)
    fragments += [
        b"9" * 5000,
        b"\0",
        b"\xff\xfe",
        rb"\ud800",
        b"AB[a:]",
        b"XC[x]",
        b"%s",
        b"\xc4\xb0",
    ]
    for _ in range(1000):
        data = bytearray(rng.choice(list(WAYS_TO_SAVE.values()))(SAMPLES[name] * 2))
        for _ in range(rng.randint(1, 6)):
            at = rng.randrange(len(data) + 1)
            fragment = rng.choice([b"", rng.choice(fragments), rng.randbytes(1)])
            data[at : at + rng.choice([0, 1, 2, 30])] = fragment
        for game in read_all_games(bytes(data), rng.choice([200, 2**20])):
            if not isinstance(game, ParsedGame):
                assert re.match(r"line \d+: \S|it holds no records", str(game)), data
                kinds["broken"] += 1
            elif isinstance(game.verdict, Legal):
                assert verify_record(game.record) == game.verdict, data
                kinds["legal"] += 1
    assert min(kinds["legal"], kinds["broken"]) > 20


@pytest.mark.skipif("PLAYOK_PGN" not in os.environ, reason="PLAYOK_PGN names no file")
def test_real_games_from_playok():
    """PLAYOK_PGN is the path of a sample of 266 games, which may not be distributed."""
    path = Path(os.environ["PLAYOK_PGN"])
    results = re.findall(r'\[Result "(.*)"\]', path.read_text())
    counts = Counter()
    for result, outcome in zip(results, judge_all_games(path.read_bytes()), strict=True):
        is_as_named = outcome == {"1-0": WON, "0-1": LOST}.get(result, DRAWN)
        counts["won" if is_as_named else outcome and outcome[1]] += 1
    assert counts == {"won": 244, None: 19, "this game has no passing": 3}
