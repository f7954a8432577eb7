import pytest

from accounts.moderation.word_filter import mask_filtered_words

WORDS = "\n".join(
    ["ass", "idiot", "fool", "loo", "ill", "ho", "笨蛋", "口水", "土包子", "你妈", "马屁", "ναι"]
)


@pytest.mark.parametrize(
    "word",
    [
        *("аѕѕ", "αss", "АЅЅ", "ІDІОТ", "іdіοt", "ɪᴅɪᴏᴛ", "🅰🆂🆂", "f00l", "fooI", "id1ot", "fоо.l"),
        *("ロ水", "⻢屁", "笨×蛋", "ΝΑΙ"),
    ],
)
def test_a_word_in_look_alike_letters_becomes_stars(word):
    assert mask_filtered_words(f"so {word}!", WORDS) == f"so {'*' * len(word)}!"


@pytest.mark.parametrize(
    "line",
    [
        "I pass, and the class is foolish",
        "I have 100 points, 111 wins and a III",
        "try h0, h10 or b1 o15",
        "I will fill it, Illinois",
        "士包子，士兵和土豆",
        "一下——好的，我出对子。",
        "Ｏ〇ー café 🙂",
    ],
)
def test_ordinary_text_is_left_alone(line):
    assert mask_filtered_words(line, WORDS) == line
