"""SGF's game trees, taken one at a time. Only the main line is kept."""

import re
from dataclasses import dataclass

from game.records.parsed import UnreadableFile
from game.records.text import TextWindow
from game.rules.refusal import gettext_noop

TREE = re.compile(r"\(\s*;")
ROOT = re.compile(
    r"\(\s*;(?:\s*\w{1,20}\s*\[[^\]]{0,200}\]){0,12}?\s*(?:GM|FF|SZ)\s*\[", re.IGNORECASE
)
"""A game's start, as opposed to a variation's: these properties belong to a root alone."""

_TOKEN = re.compile(r"\s*+(?:([;()])|([A-Za-z0-9]++)(?=\s*\[)|\[((?:[^\\\]]++|\\.)*+)\])", re.S)
_SWALLOWED_ROOT = re.compile(r"\(\s*;\s*[A-Za-z]{2}\[[^\[\]]*\Z")
_ESCAPE = re.compile(r"\\\n|\\(.)")


@dataclass(frozen=True, slots=True)
class Property:
    line: int
    name: str
    value: str


def take_tree(window: TextWindow) -> list[Property]:
    """Return a property for each value. Raise, unmoved, if the tree is broken."""
    text, at, line = window.text, window.at, window.line
    main_line: list[Property] = []
    depth, name, in_main_line = 0, "", True
    while token := _TOKEN.match(text, at):
        mark, word, value = token.groups()
        if mark == "(" and depth and ROOT.match(text, token.start(1)):
            raise _unclosed(window)
        if value is not None:
            if _SWALLOWED_ROOT.search(value):
                raise _unclosed(window)
            if not name:
                break
            if in_main_line:
                main_line.append(Property(line, name, _ESCAPE.sub(r"\1", value).strip()))
        else:
            # Before FF[4], names could be padded with small letters, as in “AddBlack”.
            name = (re.sub("[a-z]", "", word) or word.upper()) if word else ""
        at, line = token.end(), line + token[0].count("\n")
        depth += (mark == "(") - (mark == ")")
        # A first variation continues the main line, which therefore ends at the first “)”.
        in_main_line &= mark != ")"
        if depth == 0:
            if window.is_too_long(at):
                raise window.too_long(window.line)
            window.move_to(at)
            return main_line
    raise _broken(window, at)


def escape(value: str) -> str:
    return re.sub(r"[\\\]]", r"\\\g<0>", value)


def unexpected(line: int, text: str) -> UnreadableFile:
    cause = gettext_noop("broken SGF: “%(text)s” does not belong here")
    return UnreadableFile(line, cause, text=text.split()[0][:20])


def _broken(window: TextWindow, at: int) -> UnreadableFile:
    rest = window.text[at:].lstrip()
    if rest and (rest[0] != "[" or _TOKEN.match(rest)):
        return unexpected(window.line_of(len(window.text) - len(rest)), rest[:20])
    if window.is_too_long(len(window.text)):
        return window.too_long(window.line)
    return _unclosed(window)


def _unclosed(window: TextWindow) -> UnreadableFile:
    cause = gettext_noop("broken SGF: the game that starts here lacks a closing “]” or “)”")
    return UnreadableFile(window.line, cause)
