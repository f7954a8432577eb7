"""The routes that a puzzle's page calls. Each request names the moves so far, so none is stored."""

from datetime import timedelta
from typing import Annotated, Any

import msgspec
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from accounts.api.helpers import RequestBody, get_api_user, json_response, parse_body
from accounts.authentication import get_bearer_token
from accounts.exceptions import Denied
from accounts.throttle import Throttle, get_client_address
from game.localization import to_denied, translate_refusal
from game.rules.options import resolve_options
from game.rules.refusal import Refusal
from game.web.replays.replay import Replay
from review.puzzles.progress import UserProgress, VisitorProgress, get_progress
from review.puzzles.selectors import get_puzzle
from review.puzzles.solving import Line

MoveText = Annotated[str, msgspec.Meta(max_length=200)]
MoveList = Annotated[list[MoveText], msgspec.Meta(max_length=200)]


class SolverMoves(RequestBody):
    moves: MoveList = []
    """The solver's own moves from the start, without the replies."""


class Selection(RequestBody):
    move: MoveText
    played: MoveList = []
    """Every seat's moves from the start. They are not judged, so the answer gives nothing away."""


def judge_moves(request: HttpRequest, game: str, puzzle_id: str) -> HttpResponse:
    line, progress = _follow_request(request, game, puzzle_id)
    if line.outcome != "unfinished":
        progress.record(line.puzzle, solved=line.outcome == "solved")
    return json_response(serialize_line(line, progress))


def give_hint(request: HttpRequest, game: str, puzzle_id: str) -> HttpResponse:
    line, progress = _ask_for_help(request, game, puzzle_id)
    return json_response(serialize_line(line, progress) | {"hint": line.find_best_move()})


def give_solution(request: HttpRequest, game: str, puzzle_id: str) -> HttpResponse:
    line, progress = _ask_for_help(request, game, puzzle_id)
    line.finish()
    return json_response(serialize_line(line, progress))


def check_selection(request: HttpRequest, game: str, puzzle_id: str) -> HttpResponse:
    """Say what some cards are and whether they may be played, as a table's `check` does."""
    line, body = Line(get_puzzle(game, puzzle_id)), parse_body(request, Selection)
    rules = line.rules
    answer: dict[str, Any] = {"move": body.move, "kind": None, "rank": None, "readings": []}
    try:
        for move in body.played:
            line.append(move)
        reading = rules.describe(resolve_options(rules.options, {}), rules.read_move(body.move))
        answer |= {"kind": reading.kind, "rank": reading.rank}
        line.append(body.move)
    except Refusal as refusal:
        return json_response(answer | {"legal": False, "reason": translate_refusal(refusal)})
    return json_response(answer | {"legal": True, "reason": None})


def serialize_line(line: Line, progress: UserProgress | VisitorProgress) -> dict[str, Any]:
    rules, moves = line.rules, tuple(line.moves)
    options, scores = resolve_options(rules.options, {}), rules.scores(line.states[-1])
    replay = Replay(rules, options, {}, moves, tuple(line.states), scores, None)
    answer = {
        "outcome": line.outcome,
        "moves": moves,
        "steps": replay.build_steps(),
        "scores": scores,
        "standing": progress.get_standing(line.puzzle),
    }
    return dict(msgspec.to_builtins(answer))


def _follow_request(
    request: HttpRequest, game: str, puzzle_id: str
) -> tuple[Line, UserProgress | VisitorProgress]:
    has_login = get_bearer_token(request) is not None or request.user.is_authenticated
    user = get_api_user(request) if has_login else None
    key = f"user {user.pk}" if user else get_client_address(request)
    limit, period = settings.TEAHOUSE_PUZZLE_MOVES_PER_MINUTE, timedelta(minutes=1)
    message = _("You may make %(limit)d puzzle moves a minute. Wait a little.")
    Throttle(f"puzzles:{key}", limit, period).consume_or_deny("too_many_puzzle_moves", message)
    line = Line(get_puzzle(game, puzzle_id))
    try:
        line.follow(parse_body(request, SolverMoves).moves)
    except Refusal as refusal:
        raise to_denied(refusal) from None
    return line, get_progress(request, user)


def _ask_for_help(
    request: HttpRequest, game: str, puzzle_id: str
) -> tuple[Line, UserProgress | VisitorProgress]:
    """Follow the moves so far, and count the attempt as a miss."""
    line, progress = _follow_request(request, game, puzzle_id)
    progress.record(line.puzzle, solved=False)
    if line.outcome != "unfinished":
        raise Denied("puzzle_over", _("After those moves there is no winning move to make."))
    return line, progress
