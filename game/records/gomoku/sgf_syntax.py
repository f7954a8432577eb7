"""Parse SGF's game trees one at a time, keeping only the main line."""

import re
from dataclasses import dataclass

from game.records.parsed_game import UnreadableFile
from game.records.text_input import TextWindow
from game.rules.refusal import gettext_noop

TREE = re.compile(r"\(\s*;")
ROOT = re.compile(
    r"\(\s*;(?:\s*\w{1,20}\s*\[[^\]]{0,200}\]){0,12}?\s*(?:GM|FF|SZ)\s*\[", re.IGNORECASE
)
"""The start of a game and not of a variation: only a root node has these properties."""

_TOKEN = re.compile(r"\s*+(?:([;()])|([A-Za-z0-9]++)(?=\s*\[)|\[((?:[^\\\]]++|\\.)*+)\])", re.S)
_SWALLOWED_ROOT = re.compile(r"\(\s*;\s*[A-Za-z]{2}\[[^\[\]]*\Z")
_ESCAPE = re.compile(r"\\\n|\\(.)")


@dataclass(frozen=True, slots=True)
class Property:
    line: int
    name: str
    value: str


def take_tree(window: TextWindow) -> list[Property]:
    """Consume a game tree, and return a `Property` for each value on its main line.

    A broken tree raises UnreadableFile, and leaves the window where it was.
    """
    text, pos, line = window.text, window.pos, window.line
    main_line: list[Property] = []
    depth, name, in_main_line = 0, "", True
    while token := _TOKEN.match(text, pos):
        mark, word, value = token.groups()
        if mark == "(" and depth and ROOT.match(text, token.start(1)):
            raise _unclosed_error(window)
        if value is not None:
            if _SWALLOWED_ROOT.search(value):
                raise _unclosed_error(window)
            if not name:
                break
            if in_main_line:
                main_line.append(Property(line, name, _ESCAPE.sub(r"\1", value).strip()))
        else:
            # Before FF[4], names could be padded with small letters, as in “AddBlack”.
            name = (re.sub("[a-z]", "", word) or word.upper()) if word else ""
        pos, line = token.end(), line + token[0].count("\n")
        depth += (mark == "(") - (mark == ")")
        # A first variation continues the main line, which therefore ends at the first “)”.
        in_main_line &= mark != ")"
        if depth == 0:
            if window.is_too_long(pos):
                raise window.too_long_error(window.line)
            window.move_to(pos)
            return main_line
    raise _syntax_error(window, pos)


def escape(value: str) -> str:
    return re.sub(r"[\\\]]", r"\\\g<0>", value)


def unexpected_text_error(line: int, text: str) -> UnreadableFile:
    message = gettext_noop("broken SGF: “%(text)s” does not belong here")
    return UnreadableFile(line, message, text=text.split()[0][:20])


def _syntax_error(window: TextWindow, pos: int) -> UnreadableFile:
    rest = window.text[pos:].lstrip()
    if rest and (rest[0] != "[" or _TOKEN.match(rest)):
        return unexpected_text_error(window.line_at(len(window.text) - len(rest)), rest[:20])
    if window.is_too_long(len(window.text)):
        return window.too_long_error(window.line)
    return _unclosed_error(window)


def _unclosed_error(window: TextWindow) -> UnreadableFile:
    message = gettext_noop("broken SGF: the game that starts here lacks a closing “]” or “)”")
    return UnreadableFile(window.line, message)
