import pytest
from django.core.exceptions import ValidationError

from accounts.names import validate_name


@pytest.mark.parametrize(
    "name",
    [
        *(
            "小明Tom99",
            "二〇二四",
            "𠮷田",
            "阿卜杜·热合曼",
            "ㄚ明",
            "佐々木さくらー7",
            "김민수金Kim",
        ),
        *("Nguyễn Việt", "Işık", "Þór", "Əli", "Ọláyẹ́mí", "Lǚ", "O'Brien", "2024"),
        *("Дмитрий 7", "Андре́й", "Σοφία", "محمد", "דוד", "प्रिया", "น้ำผึ้ง", "བསྒྲུབས", "ᠮᠣᠩᠭᠣᠯ"),
    ],
)
def test_real_names_pass(name):
    validate_name(name)


@pytest.mark.parametrize(
    ("reason", "names"),
    [
        ("invisible", ["a\u200bb", "王\u3164", "a\u202eb", "a\u00adb", "王\ufe0f", "li\u0307"]),
        ("mixes scripts", ["p\u0430ul", "T\u03bfm", "Дмитрий\u03a9", "王Д", "さ김", "bob\u0661"]),
        ("look-alikes", ["\u0441\u043e\u0441\u043e", "\u03a4\u039f\u039c 7", "\u0251dmin", "ᎪᎠᎪ"]),
        ("too many marks", ["e\u0301\u0301", "Z\u0351\u0352\u0357", "ก\u0e49\u0e49"]),
        ("letters in any script", ["\u0301a", "a \u0301", "a\u20dd", "🍵", "", "a\ud800"]),
    ],
)
def test_each_deceptive_name_is_refused_with_its_own_reason(reason, names):
    for name in names:
        with pytest.raises(ValidationError, match=reason):
            validate_name(name)
