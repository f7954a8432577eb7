"""Small files in the forms that Renju's and Gomoku's programs really write."""

import tracemalloc

import pytest

from game.records.gomoku import rif
from game.records.parser import read_games
from game.records.text_input import TextWindow
from game.records.verifier import Legal, verify_record
from tests.support.records import judge_all_games, read_all_games

WON, LOST, DRAWN = (1, -1), (-1, 1), (0, 0)
FIVE = ["b1", "o15", "b2", "n15", "b3", "m15", "b4", "h9", "b5"]
DOUBLE_THREE = ["f8", "a1", "g8", "a3", "h9", "a5", "h10", "a7", "h8"]
OVERLINE = ["a1", "a9", "b1", "c9", "c1", "e9", "e1", "g9", "f1", "i9", "d1"]


def sgf(root, moves=FIVE):
    points = (move[0] + chr(ord("p") - int(move[1:])) for move in moves)
    return f"(;{root}" + "".join(f";{'BW'[i % 2]}[{p}]" for i, p in enumerate(points)) + ")\n"


def psq(tournament, moves=FIVE, first=0):
    rows = "".join(f"{ord(move[0]) - 96},{16 - int(move[1:])},40\n" for move in moves)
    return f"Piskvorky 15x15, 11:11, {first}\n{rows}ONE.zip\npbrain-two.exe\n-1\n{tournament}\n"


def c5(result, moves=FIVE):
    stones = (f";{'BW'[i % 2]}({move[0].upper()},{move[1:]})" for i, move in enumerate(moves))
    return f"{{[C5][东风队][西山队][{result}][2025.01.02 14:00 重庆][]{''.join(stones)}}}\n"


def xml(*games):
    return f"""<?xml version="1.0"?>
<database><!-- &copy; <game> -->
<rules><rule id="1" name="RIF" category="1"><info>Renju</info></rule>
<rule id="7" name="Swap2" category="2"/></rules>
<players><player id="1" name="East" surname="&amp; Co" /><player id="2" surname="West"/></players>
<games>
{"".join(games)}</games></database>
"""


def rif_game(result, moves=FIVE, rule=1):
    start = f'<game id="1" rule="{rule}" black="1" white="2" bresult="{result}">'
    return f"{start}<move>\n{' '.join(moves)}\n</move><info>a &lt; b</info></game>\n"


@pytest.mark.parametrize(
    "text",
    [
        sgf("GM[1]CA[gb2312]SZ[15]"),
        sgf("GM[1]"),
        sgf("GM[5]FF[4]AP[Editor]"),
        sgf("GM[1]SZ[15]KM[6.5]RU[Japanese]RE[B+0.5]"),
        sgf("GM[4]RU[4]RE[B+1]TE[Black win by five connection]"),
        c5("先手胜"),
        c5("未知结果").replace("[C5]", "{C5}").replace(";W", "MARK[1];\nW"),
        xml(rif_game(1)),
        rif_game(1),
        "putpos " + "".join(FIVE),
        'Game 1: "' + "".join(FIVE) + '",',
        "https://example.com/board?moves=" + "".join(FIVE),
        " ".join(FIVE).upper() + ".",
        "、".join(FIVE) + "。",
        "-".join(FIVE),
    ],
    ids=range(15),
)
@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "utf-16"])
def test_one_game_as_each_program_writes_it(text, encoding):
    [game] = read_all_games(text.encode(encoding))
    assert (game.record["moves"], game.verdict) == (FIVE, Legal(WON))


@pytest.mark.parametrize(
    ("text", "sign"),
    [
        ("(;GM[1]SZ[19];B[dd];W[jj])", "SZ[19]"),
        ("(;GM[1]SZ[9];B[ee])", "SZ[9]"),
        ("(;FF[4];B[dd];W[pd])", "W[pd]"),
        ("(;GM[1]KM[6.5];B[dd];W[jj])", "KM[6.5]"),
        ("(;GM[1]SZ[15]RE[W+3.5];B[dd];W[jj])", "RE[W+3.5]"),
    ],
)
def test_a_game_of_go_is_refused_by_name(text, sign):
    [(move, reason)] = judge_all_games(text)
    assert (move, f"{sign} marks a game of Go" in reason) == (None, True)


def test_a_servers_file_has_the_rule_in_the_games_name():
    root = "\nGM[5]FF[4]\n5A[gg][jj]\nGN[Freeman-Exact(B) : RIF rule]RE[W+Resign]KM[5.5]"
    [game] = read_all_games(sgf(root, FIVE[:4]).replace(")\n", "\n;)\n\n---\n"))
    assert (game.record["options"]["rule"], game.verdict) == ("renju", Legal(LOST))


@pytest.mark.parametrize(
    "text", [sgf("RE[B+Draw]", FIVE[:4]), c5("平局", FIVE[:4]), xml(rif_game(0.5, FIVE[:4]))]
)
def test_a_draw_is_read_from_each_format(text):
    assert judge_all_games(text) == [DRAWN]


@pytest.mark.parametrize("moves", [DOUBLE_THREE, OVERLINE], ids=["double three", "overline"])
def test_a_forbidden_stone_is_played_and_loses(moves):
    for text in (
        sgf("GM[4]RU[RIF]RE[W+]", moves),
        sgf("GM[5]RE[W+]", moves),
        psq("2,Renju", moves),
        c5("后手胜", moves),
        xml(rif_game(0, moves)),
    ):
        [game] = read_all_games(text)
        assert (game.record["moves"], game.verdict) == (moves, Legal(LOST)), text
        assert verify_record(game.record) == Legal(LOST)


def test_a_forbidden_stone_neither_wins_nor_lets_play_go_on():
    assert judge_all_games(sgf("RU[Renju]RE[B+]", OVERLINE))[0][0] is None
    reason = "Black may not make a double three"
    assert judge_all_games(sgf("RU[Renju]", [*DOUBLE_THREE, "o1"])) == [(8, reason)]


def test_our_own_record_has_a_foul_only_where_its_ending_says_so():
    record = {"game": "gomoku", "options": {"rule": "renju"}, "moves": DOUBLE_THREE}
    foul = {"kind": "foul", "seat": 0}
    assert verify_record(record).move == 8
    assert verify_record({**record, "ending": {**foul, "kind": "resign"}}).move == 8
    assert verify_record({**record, "ending": {**foul, "seat": 1}}).cause.code == "bad_ending"
    for change in ({"moves": FIVE}, {"moves": []}, {"options": {}}, {"moves": ["h8", "a1", "h8"]}):
        assert verify_record({**record, "ending": foul, **change}).cause.code == "no_foul"


@pytest.mark.parametrize("text", [psq("2,Caro"), psq("1,Caro15_2"), sgf("GM[4]RU[8]")])
def test_caro_is_refused_by_name(text):
    [(move, reason)] = judge_all_games(text)
    assert (move, "“Caro” is not the rule" in reason) == (None, True)


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (b"\xffRenLib\xff\x03\x00" + b"\xff" * 10 + b"\x78\x08(;h8\nh9\x00" * 9, "RenLib's .lib"),
        (b"one.exe\r\ntwo.exe\r\n7,7,0\r\n7,8,120\r\n0\r\n", "Gomotur's .rec"),
        (b"PK\x03\x04" + bytes(26) + psq("").encode(), "an archive"),
        (b'<?xml version="1.0"?>\n<svg>\nh8 i9\n</svg>', "it is XML"),
    ],
    ids=range(4),
)
def test_a_format_that_is_not_read_gets_one_message(content, name):
    [message] = judge_all_games(content)
    assert name in message


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (sgf("PW[West]PB[East \\] 1]"), ("East ] 1", "West")),
        (psq("1,Freestyle15"), ("ONE", "two")),
        (psq("1,Freestyle15", first=1), ("two", "ONE")),
        (c5("先手胜").encode("gbk"), ("东风队", "西山队")),
        (xml(rif_game(1)), ("East & Co", "West")),
        ('[Black "East"]\n[White "West"]\n1. a1 b1 2. c1 black *', ("East", "West")),
        (sgf("PB[王小明]PW[李四]").encode("gbk"), ("王小明", "李四")),
        (sgf("PB[許功蓋]PW[陳小明]").encode("gbk"), ("許功蓋", "陳小明")),
    ],
    ids=range(8),
)
def test_the_players_are_named_by_seat(text, names):
    assert [game.names for game in read_all_games(text)] == [names]


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        (c5("").replace("C5", "C6"), (None, "line 2: C6 is another game; Gomoku is C5")),
        (c5("").replace("W(N", "B(N"), (3, "line 2: B(N,15) is played out of turn")),
        (c5("").replace("N,15", "N;15"), "line 2: broken C5: “W(N” is not a move such as “B(H,8)”"),
        (c5("").replace("}", ""), "line 2: broken C5: the game lacks its closing “}”"),
        (c5("").replace("{[C5]", ""), "line 2: broken C5: a game starts with “{[C5]”"),
    ],
    ids=range(5),
)
def test_a_bad_contest_game_does_not_affect_the_others(text, outcome):
    assert judge_all_games(c5("") + text + c5("")) == [WON, outcome, WON]


def test_a_rules_category_tells_renju_from_gomoku():
    games = read_all_games(
        xml(rif_game("", DOUBLE_THREE, rule=1), rif_game("", DOUBLE_THREE, rule=7))
    )
    read = [(game.record["options"]["rule"], game.verdict.scores) for game in games]
    assert read == [("renju", LOST), ("standard", None)]


def test_a_broken_or_long_game_in_xml_does_not_affect_the_others():
    good = rif_game(1)
    text = xml(good, good.replace("</game>", ""), good.replace("a &lt; b", "x" * 900), good)
    won, broken, long, last = judge_all_games(text, max_bytes=400)
    assert (won, last, "broken XML" in broken) == (WON, WON, True)
    assert long == "line 13: a record may have at most 400 bytes"
    stray = "line 10: broken XML: a <move> is in no <game>"
    assert judge_all_games(xml(good, good.replace("<game", "<gaem"), good)) == [WON, stray, WON]


def test_xml_expands_no_entity_and_opens_no_file(tmp_path):
    (tmp_path / "moves").write_text("h8")
    for value in ('"h8"', f'SYSTEM "{(tmp_path / "moves").as_uri()}"'):
        text = f'<?xml version="1.0"?><!DOCTYPE d [<!ENTITY e {value}>]>{rif_game(1, ["&e;"])}'
        assert judge_all_games(text) == ["line 2: broken XML: undefined entity"]


def test_xml_is_streamed_and_its_lists_are_bounded(monkeypatch):
    def chunks():
        yield "<database>"
        for _ in range(40):
            yield "<city/>" * 15_000 + rif_game(1)

    tracemalloc.start()
    games = sum(1 for _game in read_games(TextWindow(chunks(), 1000)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (games, peak < 2_000_000) == (40, True)
    monkeypatch.setattr(rif, "MAX_LISTED", 3)
    assert "at most 3 players and rules" in judge_all_games(xml())[0]


def test_a_label_or_unspaced_points_start_a_game_and_a_move_in_words_is_no_label():
    assert (
        judge_all_games("putpos a1b1\nputpos c3d4\n")
        == judge_all_games("a1b1c1\nc3d4e5")
        == [None, None]
    )
    assert judge_all_games("a1 b1 *\ntake black h8 i9") == [
        None,
        (0, "there is no colour to choose now"),
    ]


def test_a_lists_comment_is_not_taken_for_xml():
    assert judge_all_games("# <game 1>\n" + " ".join(FIVE)) == [WON]


def test_a_mistyped_first_point_is_no_label():
    assert judge_all_games("a1 b1 *\nhb i9 j10") == [
        None,
        (0, "“hb” is not a point from a1 to o15"),
    ]


def test_unspaced_points_wrapped_over_lines_are_one_game():
    assert judge_all_games("b1o15b2\nn15b3m15\nb4h9b5\nb1o15b2n15b3m15b4h9\nb5") == [WON, WON]
    assert [game.line for game in read_all_games("a1b1c1\nc3d4e5\n\nf6g7h8")] == [1, 2, 4]


def test_a_score_of_a_million_digits_does_not_hang_the_parser():
    assert judge_all_games(sgf(f"RE[B+1.{'1' * 10**6}x]")) == [WON]


@pytest.mark.parametrize("text", [sgf("RE[W+]", FIVE[:3]), xml(rif_game(0, FIVE[:3]))])
def test_a_win_without_a_cause_has_a_winner_and_no_scores(text):
    [game] = read_all_games(text)
    assert (game.named_winner, game.verdict) == (1, Legal(None))
