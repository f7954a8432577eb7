"""A game as another program wrote it down, on its way to or from a record."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, get_args

import msgspec

from game.records.format import FORMAT_VERSION, Ending, EndingKind, ExportHeader
from game.records.parsed import MAX_NAME_LENGTH, FileError, ParsedGame
from game.records.verifier import Illegal, Legal, ReplayedMatch, replay_record
from game.rules.boards import COLOURS, Point, win_for
from game.rules.gomoku import renju
from game.rules.gomoku.lines import GRID
from game.rules.gomoku.rules import Gomoku
from game.rules.gomoku.state import State
from game.rules.options import resolve_options
from game.rules.refusal import gettext_noop

RENJU_FIRST = ("renju", "freestyle", "standard")
"""The rules to try for a format whose games are mostly Renju."""

# The numbers are those of the Gomocup protocol.
_RULE_NAMES = {
    "freestyle": "free|无禁|無禁|^0$",
    "renju": r"renju|\brif\b|yamaguchi|soosyrv|taraguchi|tarannikov|sakata|[连連]珠|有禁|^4$",
    "standard": "standard|exact|^1$",
}
_OTHER_RULES = {"Caro": r"(?<![a-z])caro(?![a-z])|^[89]$", "Connect6": r"connect ?6|六子棋"}
_LETTERS = {"resign": "R", "timeout": "T", "foul": "F"}


@dataclass(frozen=True, slots=True)
class Result:
    winner: int | None
    """A colour or a seat, as `by_colour` says. None if nobody won."""
    kind: EndingKind | None
    """None if the file does not tell how."""
    by_colour: bool = True

    @staticmethod
    def read(text: str) -> "Result | None":
        """Read SGF's notation."""
        text = text.strip().lower()
        # Some servers put a colour before every result.
        if re.fullmatch(r"0|(?:[bw]\+\s*)?(?:draw|jigo|void)|和棋?|平局?", text):
            return Result(None, "abandoned" if text.endswith("void") else "agreement")
        if won := re.match(r"([bw])\+\s*(?:(r)|(t))?", text):
            return Result("bw".index(won[1]), "resign" if won[2] else "timeout" if won[3] else None)
        return None

    def __str__(self) -> str:
        if self.winner is None:
            return "Void" if self.kind == "abandoned" else "0"
        return f"{'BW'[self.winner]}+{_LETTERS.get(self.kind or '', '')}"


@dataclass(slots=True)
class Transcript:
    line: int = 1
    rules: tuple[str, ...] = ("freestyle", "standard", "renju")
    """The rule that the file names, or else those to try, the likeliest first."""
    opening: str = "none"
    setup: dict[str, str] = field(default_factory=dict)
    moves: list[str] = field(default_factory=list)
    result: Result | None = None
    bad_move: FileError | None = None
    """What is wrong with the move after `moves`."""
    names: tuple[str, str] = ("", "")
    names_by_colour: bool = True
    """Otherwise they are by seat, which differs after a swap."""

    def entry(self) -> ParsedGame:
        """Judge it under the first of `rules` that explains both the moves and the result."""
        entries = []
        for rule in self.rules:
            entry = self._under(rule)
            if isinstance(entry.verdict, Legal) and (entry.verdict.scores or not self.result):
                return entry
            entries.append(entry)
        return max(entries, key=_progress)

    def name_rule(self, line: int, text: str) -> bool:
        """Take the rule that `text` names, if any. Raise a Fault if it is not one of ours."""
        text = text.strip().lower()
        for rule, names in _OTHER_RULES.items():
            if re.search(names, text):
                raise other_rule(line, rule)
        for rule, names in _RULE_NAMES.items():
            if re.search(names, text):
                self.rules = (rule,)
                return True
        return False

    def _under(self, rule: str) -> ParsedGame:
        record = self._record(rule)
        match = replay_record(record)
        if isinstance(match, Illegal) and self._ends_in_foul(match):
            before = replay_record({**record, "moves": self.moves[:-1]})
            assert isinstance(before, ReplayedMatch)
            record["ending"] = msgspec.to_builtins(Ending("foul", before.state.turn))
            match = replay_record(record)
        if isinstance(match, Illegal):
            return ParsedGame(self.line, record, match)
        if self.bad_move:
            return ParsedGame(self.line, record, Illegal(len(self.moves), self.bad_move))
        return self._ended(record, match)

    def _ends_in_foul(self, verdict: Illegal) -> bool:
        is_last = verdict.move == len(self.moves) - 1 and not self.bad_move
        return is_last and verdict.cause.code in get_args(renju.Foul)

    def _record(self, rule: str) -> dict[str, Any]:
        return {
            "format": FORMAT_VERSION,
            "game": Gomoku.name,
            "options": {"rule": rule, "opening": self.opening},
            "setup": self.setup,
            "moves": self.moves,
        }

    def _ended(self, record: dict[str, Any], match: ReplayedMatch) -> ParsedGame:
        scores, black_seat = match.scores, match.state.black_seat or 0
        winner = None
        if result := self.result:
            winner = result.winner
            if winner is not None and result.by_colour:
                winner ^= black_seat
            if scores is None and result.kind:
                ending = Ending(result.kind, None if winner is None else 1 - winner)
                record["ending"], scores = msgspec.to_builtins(ending), ending.scores(2)
            elif scores and scores != ((0, 0) if winner is None else win_for(winner)):
                cause = gettext_noop("the result in the file is not the result on the board")
                return refused(self.line, FileError(self.line, cause))
        names = self.names[::-1] if black_seat and self.names_by_colour else self.names
        tidied = tuple(" ".join(name.split())[:MAX_NAME_LENGTH] for name in names)
        return ParsedGame(self.line, record, Legal(scores), tidied, winner)


def _progress(entry: ParsedGame) -> tuple[bool, float]:
    """Rank a reading by how far it gets. A fault in the result comes after every move."""
    if isinstance(entry.verdict, Legal):
        return True, 0
    return False, math.inf if entry.verdict.move is None else entry.verdict.move


def transcribe(record: Mapping[str, Any], header: ExportHeader) -> Transcript:
    match = replay_record(record)
    if isinstance(match, Illegal):
        raise match.cause
    state: State = match.state
    options = resolve_options(Gomoku.options, record.get("options") or {})
    moves = [move for _seat, move in match.history]
    game = Transcript(rules=(state.rule,), opening=str(options["opening"]), moves=moves)
    first, second, *_ = *header.names, "", ""
    game.names = (second, first) if state.black_seat else (first, second)
    if position := GRID.read_position(record.get("setup") or {}, first=0):
        black, white = (" ".join(GRID.names(sorted(stones))) for stones in position.stones)
        game.setup = {"black": black, "white": white, "turn": COLOURS[position.colour]}
    if match.scores:
        winner = match.scores.index(1) ^ (state.black_seat or 0) if any(match.scores) else None
        game.result = Result(winner, (record.get("ending") or {}).get("kind"))
    return game


def refused(line: int, fault: FileError) -> ParsedGame:
    """A game that is well written, but not one that Teahouse plays."""
    return ParsedGame(line, {"game": Gomoku.name, "moves": []}, Illegal(None, fault))


def other_rule(line: int, name: str) -> FileError:
    cause = gettext_noop(
        "“%(rule)s” is not the rule Freestyle, Standard or Renju, so Teahouse does not play it"
    )
    return FileError(line, cause, rule=name[:40])


def check_size(line: int, *sides: str) -> None:
    if any(side.strip() != str(GRID.size) for side in sides):
        cause = gettext_noop("the board is %(size)s, and Teahouse plays on 15×15")
        raise FileError(line, cause, size=f"{sides[0][:9]}×{sides[-1][:9]}")


def from_top_left(column: int, row: int) -> Point | None:
    return GRID.at(column, GRID.size - 1 - row)


def to_top_left(name: str) -> tuple[int, int]:
    row, column = divmod(GRID.read(name), GRID.size)
    return column, GRID.size - 1 - row


def out_of_turn(line: int, move: str) -> FileError:
    return FileError(line, gettext_noop("%(move)s is played out of turn"), move=move)


def off_board(line: int, text: str) -> FileError:
    return FileError(line, gettext_noop("“%(text)s” is not a point on the board"), text=text[:20])
