"""A file gives the same game in each encoding that people save it in."""

import json
import subprocess
import sys

import pytest

from game.records.verifier import Legal
from tests.game.records.test_gomoku_formats import FIVE, LOST, WON, sgf
from tests.support.records import judge_all_games, read_all_games
from tests.support.server import MANAGE, build_environment


@pytest.mark.parametrize(
    ("text", "scores"),
    [
        (sgf("PB[José]PW[Jörg]PC[Malmö]RE[W+R]", FIVE[:3]), LOST),
        (sgf("").replace(";B[bk]", "C[voilà];B[bk]"), WON),
        (sgf("").replace(")", "C[voilà])"), WON),
        ('[Black "José"]\n1. a1 {café} a2 2. b1 black 3. b2 c1 c2 d1 d2 e1 0-1', LOST),
        (json.dumps({"game": "gomoku", "note": '"café"', "moves": FIVE}, ensure_ascii=False), WON),
    ],
    ids=range(5),
)
def test_a_european_accent_does_not_consume_the_next_character(text, scores):
    assert judge_all_games(text.encode("cp1252")) == [scores]


@pytest.mark.parametrize(
    "names", [("黑胜", "Bo"), ("李四", "Bo"), ("金昞", "朴奭"), ("曹冬", "梅凡")]
)
@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "utf-16", "utf-16-le"])
def test_short_chinese_names_are_decoded_correctly(names, encoding):
    [game] = read_all_games(sgf("PB[{}]PW[{}]".format(*names)).encode(encoding))
    assert (game.names, game.verdict) == (names, Legal(WON))


def test_a_collection_in_gbk_that_only_repeats_one_word():
    games = read_all_games(sgf("RU[连珠]").encode("gbk") * 9)
    assert [game.record["options"]["rule"] for game in games] == ["renju"] * 9


@pytest.mark.parametrize("gap", ["　", "，", "、", "， ", "→"])
def test_a_short_file_in_gbk_whose_only_wide_characters_separate_the_moves(gap):
    for count in range(2, 10):
        [game] = read_all_games(gap.join(FIVE[:count]).encode("gbk"))
        assert game.record["moves"] == FIVE[:count]


@pytest.mark.parametrize("gap", ["　", "，", "、", "， "])
def test_a_record_in_gbk_whose_only_wide_characters_separate_the_stones(gap):
    text = f'{{"game": "gomoku", "setup": {{"black": "{gap.join(FIVE[::2])}"}}, "moves": []}}'
    assert judge_all_games(text.encode("gbk")) == [None]


def test_text_after_a_long_stretch_of_ascii_is_utf_8():
    assert judge_all_games(" " * 2**20 + "，".join(FIVE)) == [WON]


@pytest.mark.parametrize("padding", range(3))
def test_utf_8_that_the_sample_ends_in_the_middle_of(padding):
    comment = " " * padding + "連" * 200_000
    games = read_all_games(sgf(f"PB[王小明]C[{comment}]") * 2)
    assert [game.names[0] for game in games] == ["王小明"] * 2


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="there is no /dev/stdin")
def test_verify_reads_a_pipe(tmp_path):
    result = subprocess.run(
        [*MANAGE, "verify", "--json", "/dev/stdin"],
        input="，".join(FIVE).encode("gbk"),
        env=build_environment(tmp_path),
        capture_output=True,
    )
    assert (result.returncode, json.loads(result.stdout)["scores"]) == (0, list(WON))
