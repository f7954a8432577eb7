"""A game's lesson: its page, and the check of selected cards."""

from typing import Any

import msgspec
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from accounts.api.helpers import json_response
from accounts.authentication import get_user_or_none
from game.lessons import LEARNER, LESSONS, PlayedStep, play_lesson
from game.localization import translate_refusal
from game.rules import GAMES
from game.rules.interface import AnyRules
from game.rules.options import resolve_options
from game.rules.refusal import Refusal

_COMPUTERS = ("Longjing", "Oolong", "Jasmine")


@require_safe
def lesson_page(request: HttpRequest, game: str) -> HttpResponse:
    steps, rules = _get_steps_or_404(game), GAMES[game]
    context = {
        "rules": rules,
        "steps": [_serialize_step(rules, step) for step in steps],
        "players": _list_players(request, rules),
    }
    template = "game/lesson.html" if rules.is_board_game else "game/card_lesson.html"
    return render(request, template, context)


@require_safe
def check_selection(request: HttpRequest, game: str, step: int) -> HttpResponse:
    """Say what some cards are and whether they may be played, as a table's `check` does."""
    steps, text = _get_steps_or_404(game), request.GET.get("move", "")
    if step >= len(steps):
        raise Http404
    rules = GAMES[game]
    answer: dict[str, Any] = {"move": text, "kind": None, "rank": None, "readings": []}
    try:
        move = rules.read_move(text)
        reading = rules.describe(resolve_options(rules.options, {}), move)
        answer |= {"kind": reading.kind, "rank": reading.rank}
        rules.play(steps[step].states[0], move)
    except Refusal as refusal:
        return json_response(answer | {"legal": False, "reason": translate_refusal(refusal)})
    return json_response(answer | {"legal": True, "reason": None})


def _get_steps_or_404(game: str) -> tuple[PlayedStep, ...]:
    if game not in LESSONS:
        raise Http404
    return play_lesson(game)


def _serialize_step(rules: AnyRules, played: PlayedStep) -> dict[str, Any]:
    """Return a step's text, its moves, and what the learner sees before and after each."""
    step = played.step
    return {
        "words": _(step.text),
        "move": next(iter(step.list_moves()), ""),
        "losing": step.losing,
        "positions": [
            {"turn": rules.turn(state), "views": [msgspec.to_builtins(rules.view(state, LEARNER))]}
            for state in played.states
        ],
    }


def _list_players(request: HttpRequest, rules: AnyRules) -> list[dict[str, Any]]:
    user, seats = get_user_or_none(request), rules.seats(resolve_options(rules.options, {}))
    name, avatar = (user.username, user.avatar) if user else (_("You"), None)
    computers = [{"name": n, "avatar": None, "bot": True} for n in _COMPUTERS]
    return [{"name": name, "avatar": avatar, "bot": False}, *computers][:seats]
