"""List and apply Gomoku's moves: placing stones, and the swap2 opening."""

from collections.abc import Iterator
from dataclasses import replace

from game.rules.boards import BLACK, Point, point_taken
from game.rules.gomoku import renju
from game.rules.gomoku.lines import GRID, find_winning_row
from game.rules.gomoku.state import Choice, Move, Place, State, overlines_win
from game.rules.refusal import IllegalMove, gettext_noop, match_over, no_foul

# How many stones are on the board at swap2's first choice, and at its second.
_FIRST_CHOICE, _SECOND_CHOICE = 3, 5
_FOUL_MESSAGES = {
    "overline": gettext_noop("Black may not make an overline of six or more"),
    "double_four": gettext_noop("Black may not make a double four"),
    "double_three": gettext_noop("Black may not make a double three"),
}


def list_choices(state: State) -> list[Choice]:
    if state.stage != "choosing":
        return []
    is_first = len(state.placed) == _FIRST_CHOICE
    return [choice for choice in Choice if is_first or choice is not Choice.PLACE_TWO]


def legal_moves(state: State) -> Iterator[Move]:
    yield from list_choices(state)
    if state.stage in ("opening", "playing"):
        yield from (Place(p) for p in GRID.points if state.is_empty(p) and not _find_foul(state, p))


def play(state: State, move: Move) -> State:
    if state.stage == "over":
        raise match_over()
    if isinstance(move, Choice) and move in list_choices(state):
        return _apply_choice(state, move)
    if state.stage == "choosing":
        raise IllegalMove("must_choose", gettext_noop("choose a colour first"))
    if isinstance(move, Choice):
        raise IllegalMove("nothing_to_choose", gettext_noop("there is no colour to choose now"))
    return _place_stone(state, move.point)


def play_foul(state: State, move: Move) -> State:
    """Put Black's forbidden stone on the board, which ends the match."""
    if state.stage != "playing" or not isinstance(move, Place):
        raise no_foul()
    if not (state.is_empty(move.point) and _find_foul(state, move.point)):
        raise no_foul()
    stones = (state.stones[0] | {move.point}, state.stones[1])
    return replace(state, stage="over", stones=stones, placed=(*state.placed, move.point))


def end_if_no_moves(state: State) -> State:
    return state if next(legal_moves(state), None) else replace(state, stage="over")


def _apply_choice(state: State, choice: Choice) -> State:
    if choice is Choice.PLACE_TWO:
        return replace(state, stage="opening")
    black_seat = state.turn if choice is Choice.TAKE_BLACK else 1 - state.turn
    return replace(state, stage="playing", black_seat=black_seat, turn=1 - black_seat)


def _place_stone(state: State, point: Point) -> State:
    if not state.is_empty(point):
        raise point_taken(GRID.name(point))
    if foul := _find_foul(state, point):
        raise IllegalMove(foul, _FOUL_MESSAGES[foul])
    (black, white), colour = state.stones, state.colour
    stones = (black | {point}, white) if colour == BLACK else (black, white | {point})
    placed, stage, turn = (*state.placed, point), state.stage, state.turn
    if row := find_winning_row(stones[colour], point, overlines_win(state.rule, colour)):
        stage = "over"
    elif stage == "playing":
        turn = 1 - turn
    elif len(placed) in (_FIRST_CHOICE, _SECOND_CHOICE):
        stage, turn = "choosing", 1 - turn
    state = State(state.rule, stage, stones, 1 - colour, turn, state.black_seat, placed, row)
    return end_if_no_moves(state) if stage == "playing" else state


def _find_foul(state: State, point: Point) -> renju.Foul | None:
    restricted = state.rule == "renju" and state.colour == BLACK
    return renju.find_foul(*state.stones, point) if restricted else None
