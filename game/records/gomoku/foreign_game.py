"""`ForeignGame`: a Gomoku game as other programs write it, converted to and from a record."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, get_args

import msgspec

from game.records.format import FORMAT_VERSION, Ending, EndingKind, ExportHeader
from game.records.parsed_game import MAX_NAME_LENGTH, FileError, ParsedGame, UnreadableFile
from game.records.text_input import TextWindow
from game.records.verifier import Illegal, Legal, ReplayedMatch, replay_record
from game.rules.boards import BLACK, COLOURS, DRAW, Colour, Point, win_for
from game.rules.gomoku import renju
from game.rules.gomoku.lines import GRID
from game.rules.gomoku.rules import Gomoku
from game.rules.gomoku.state import State
from game.rules.options import resolve_options
from game.rules.refusal import gettext_noop

RENJU_FIRST = ("renju", "freestyle", "standard")
"""The rules to try for a format whose games are mostly Renju."""

# The numbers are those of the Gomocup protocol.
_RULE_PATTERNS = {
    "freestyle": "free|无禁|無禁|^0$",
    "renju": r"renju|\brif\b|yamaguchi|soosyrv|taraguchi|tarannikov|sakata|[连連]珠|有禁|^4$",
    "standard": "standard|exact|^1$",
}
_UNSUPPORTED_RULES = {"Caro": r"(?<![a-z])caro(?![a-z])|^[89]$", "Connect6": r"connect ?6|六子棋"}
_SGF_ENDING_LETTERS = {"resign": "R", "timeout": "T", "foul": "F"}


@dataclass(frozen=True, slots=True)
class Result:
    """The result that a file states."""

    winner: int | None
    """A colour or a seat, as `by_colour` says. None if nobody won."""
    kind: EndingKind | None
    """How the game ended, or None if the file does not say."""
    by_colour: bool = True

    @staticmethod
    def read(text: str) -> "Result | None":
        """Parse the value of SGF's RE property, such as "B+R"."""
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
        return f"{'BW'[self.winner]}+{_SGF_ENDING_LETTERS.get(self.kind or '', '')}"


@dataclass(slots=True)
class ForeignGame:
    line: int = 1
    rules: tuple[str, ...] = ("freestyle", "standard", "renju")
    """The rule that the file names, or else the rules to try, most likely first."""
    opening: str = "none"
    setup: dict[str, str] = field(default_factory=dict)
    moves: list[str] = field(default_factory=list)
    result: Result | None = None
    move_error: FileError | None = None
    """The error in the move that follows `moves`, if the parser stopped at one."""
    names: tuple[str, str] = ("", "")
    names_by_colour: bool = True
    """If false, `names` are by seat. Seat and colour can differ after swap2."""

    def verify(self) -> ParsedGame:
        """Verify the game under the first of `rules` that fits both its moves and its result."""
        attempts = []
        for rule in self.rules:
            attempt = self._verify_under(rule)
            if isinstance(attempt.verdict, Legal) and (attempt.verdict.scores or not self.result):
                return attempt
            attempts.append(attempt)
        return max(attempts, key=_rank_attempt)

    def set_rule_from_text(self, line: int, text: str) -> bool:
        """Use the rule that `text` names, and return whether it names one.

        Raise FileError for a rule that Teahouse does not play.
        """
        text = text.strip().lower()
        for rule, pattern in _UNSUPPORTED_RULES.items():
            if re.search(pattern, text):
                raise unsupported_rule_error(line, rule)
        for rule, pattern in _RULE_PATTERNS.items():
            if re.search(pattern, text):
                self.rules = (rule,)
                return True
        return False

    def set_position(self, *stones: Iterable[Point], turn: Colour) -> None:
        black, white = (" ".join(GRID.names(sorted(points))) for points in stones)
        self.setup = {"black": black, "white": white, "turn": COLOURS[turn]}

    def _verify_under(self, rule: str) -> ParsedGame:
        record: dict[str, Any] = {
            "format": FORMAT_VERSION,
            "game": Gomoku.name,
            "options": {"rule": rule, "opening": self.opening},
            "setup": self.setup,
            "moves": self.moves,
        }
        match = replay_record(record)
        if isinstance(match, Illegal) and self._ends_in_foul(match):
            before = replay_record({**record, "moves": self.moves[:-1]})
            assert isinstance(before, ReplayedMatch)
            record["ending"] = msgspec.to_builtins(Ending("foul", before.state.turn))
            match = replay_record(record)
        if isinstance(match, Illegal):
            return ParsedGame(self.line, record, match)
        if self.move_error:
            return ParsedGame(self.line, record, Illegal(len(self.moves), self.move_error))
        return self._apply_result(record, match)

    def _ends_in_foul(self, verdict: Illegal) -> bool:
        is_last = verdict.move == len(self.moves) - 1 and not self.move_error
        return is_last and verdict.cause.code in get_args(renju.Foul)

    def _apply_result(self, record: dict[str, Any], match: ReplayedMatch) -> ParsedGame:
        scores, black_seat = match.scores, match.state.black_seat or 0
        winner = None
        if result := self.result:
            winner = result.winner
            if winner is not None and result.by_colour:
                winner ^= black_seat
            if scores is None and result.kind:
                ending = Ending(result.kind, None if winner is None else 1 - winner)
                record["ending"], scores = msgspec.to_builtins(ending), ending.scores(2)
            elif scores and scores != (DRAW if winner is None else win_for(winner)):
                message = gettext_noop("the result in the file is not the result on the board")
                return _reject_game(self.line, FileError(self.line, message))
        names = self.names[::-1] if black_seat and self.names_by_colour else self.names
        clean_names = tuple(" ".join(name.split())[:MAX_NAME_LENGTH] for name in names)
        return ParsedGame(self.line, record, Legal(scores), clean_names, winner)


def _rank_attempt(attempt: ParsedGame) -> tuple[bool, float]:
    """Rank an attempt by how far it got. An error in the result counts as after every move."""
    if isinstance(attempt.verdict, Legal):
        return True, 0
    return False, math.inf if attempt.verdict.move is None else attempt.verdict.move


def convert_record(record: Mapping[str, Any], header: ExportHeader) -> ForeignGame:
    match = replay_record(record)
    if isinstance(match, Illegal):
        raise match.cause
    state: State = match.state
    options = resolve_options(Gomoku.options, record.get("options") or {})
    moves = [move for _seat, move in match.history]
    game = ForeignGame(rules=(state.rule,), opening=str(options["opening"]), moves=moves)
    first, second, *_ = *header.names, "", ""
    game.names = (second, first) if state.black_seat else (first, second)
    if position := GRID.read_position(record.get("setup") or {}, default_turn=BLACK):
        game.set_position(*position.stones, turn=position.colour)
    if match.scores:
        winner = match.scores.index(1) ^ (state.black_seat or 0) if any(match.scores) else None
        game.result = Result(winner, (record.get("ending") or {}).get("kind"))
    return game


def read_each_game(
    window: TextWindow, take_game: Callable[[TextWindow], ParsedGame | None]
) -> Iterator[ParsedGame | UnreadableFile]:
    """Call `take_game` until the text ends, and yield each game or the error that it raises.

    `take_game` consumes one game, or else the text between two games, for which it returns None.
    """
    while window.peek():
        line = window.line
        try:
            if game := take_game(window):
                yield game
        except UnreadableFile as error:
            yield error
        except FileError as error:
            yield _reject_game(line, error)


def _reject_game(line: int, error: FileError) -> ParsedGame:
    """Return an illegal verdict for a game that can be parsed, but that Teahouse cannot play."""
    return ParsedGame(line, {"game": Gomoku.name, "moves": []}, Illegal(None, error))


def unsupported_rule_error(line: int, name: str) -> FileError:
    message = gettext_noop(
        "“%(rule)s” is not the rule Freestyle, Standard or Renju, so Teahouse does not play it"
    )
    return FileError(line, message, rule=name[:40])


def validate_size(line: int, *sides: str) -> None:
    if any(side.strip() != str(GRID.size) for side in sides):
        message = gettext_noop("the board is %(size)s, and Teahouse plays on 15×15")
        raise FileError(line, message, size=f"{sides[0][:9]}×{sides[-1][:9]}")


def from_top_left(column: int, row: int) -> Point | None:
    return GRID.at(column, GRID.size - 1 - row)


def to_top_left(name: str) -> tuple[int, int]:
    row, column = divmod(GRID.read(name), GRID.size)
    return column, GRID.size - 1 - row


def out_of_turn_error(line: int, move: str) -> FileError:
    return FileError(line, gettext_noop("%(move)s is played out of turn"), move=move)


def off_board_error(line: int, text: str) -> FileError:
    return FileError(line, gettext_noop("“%(text)s” is not a point on the board"), text=text[:20])
