"""Finds the moves that win an ending whatever the cards that a seat cannot see."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations

from game.bots.endings.model import LOST, NO_LIMIT, Model, OutOfNodes, Position
from game.bots.endings.open_hands import MODELS
from game.bots.endings.search import Search
from game.bots.move_request import MoveRequest
from game.rules.interface import replace_at

MAX_NODES, _MAX_EXACT_NODES = 12_000, 50_000
"""For each of the searches that one request may need, and for the exact one."""
_MAX_HAND, _MAX_HIDDEN = 14, 19
"""The most cards in this hand, and hidden in the others, for a search of more than runs."""
_MAX_CARDS = 20
"""The most cards in all the hands for the exact search."""
_MAX_DEALT_POOL = 10


def find_sure_wins(request: MoveRequest) -> list[str]:
    """Return the moves that are proved to win.

    One line of play must win for every deal that fits the view. All that it may ask of a partner
    is to let this seat's plays stand, and to go out on a last card.
    """
    wins: list[str] = []
    if ending := _read_ending(request):
        model, position = ending
        for search in _start_searches(model, position, is_partner_patient=True):
            with suppress(OutOfNodes):
                for move, after in model.list_moves(position):
                    if move not in wins and search.find_bound(after, LOST + 1) > LOST:
                        wins.append(move)
    return wins


def put_wins_first(request: MoveRequest, ranked: Sequence[str]) -> list[str]:
    """Put first the sure win that pays most, if there is one. Among equals, the ranking decides."""
    if ending := _read_ending(request):
        model, position = ending
        texts = {frozenset(text.split()): text for text in ranked}
        with suppress(OutOfNodes):
            model.max_nodes = MAX_NODES
            listed = {frozenset(m.split()): (m, after) for m, after in model.list_moves(position)}
            order = [words for words in {**texts, **listed} if words in listed]
            children = {texts.get(words, listed[words][0]): listed[words][1] for words in order}
            if len(children) > 1 and (best := _choose_win(model, position, children)):
                return list(dict.fromkeys([best, *ranked]))
    return list(ranked)


def _read_ending(request: MoveRequest) -> tuple[Model, Position] | None:
    model = MODELS[request.game].for_view(request.view) if request.game in MODELS else None
    return (model, model.read_view(request.view, request.history)) if model else None


def _choose_win(model: Model, position: Position, children: dict[str, Position]) -> str | None:
    best = _find_best_win(_start_searches(model, position, is_partner_patient=True), children)
    if best and len(model.side) > 1:
        # Better still is a win that not even the partner can spoil.
        searches = _start_searches(model, position, is_partner_patient=False)
        return _find_best_win(searches, children) or best
    return best or _find_win_in_each_deal(model, position, children)


def _start_searches(model: Model, position: Position, is_partner_patient: bool) -> Iterator[Search]:
    """Yield the searches that suit the ending's size, from the quickest to the exact one."""

    def start(nodes: int, runs_only: bool = False, reuses_pool: bool = False) -> Search:
        model.max_nodes = model.nodes + nodes
        return Search(model, frozenset([model.seat]), is_partner_patient, runs_only, reuses_pool)

    yield start(MAX_NODES, runs_only=True)
    if position.counts[model.seat] <= _MAX_HAND and sum(position.hidden) <= _MAX_HIDDEN:
        yield start(MAX_NODES, reuses_pool=True)
        if sum(position.counts) <= _MAX_CARDS:
            yield start(_MAX_EXACT_NODES if is_partner_patient else MAX_NODES)


def _find_best_win(searches: Iterator[Search], children: dict[str, Position]) -> str | None:
    best, score = None, LOST
    for search in searches:
        with suppress(OutOfNodes):
            for move, after in children.items():
                while (bound := search.find_bound(after, score + 1)) > score:
                    best, score = move, bound
    return best


def _find_win_in_each_deal(
    model: Model, position: Position, children: dict[str, Position]
) -> str | None:
    """Return the first move that would win every deal, if its side could then see the cards.

    This is no sure win, as each deal may need another line. But it gives none of them away.
    """
    if (
        position.counts[model.seat] > _MAX_HAND
        or len(model.unpack(position.pool)) > _MAX_DEALT_POOL
    ):
        return None
    search, model.max_nodes = Search(model, model.side), model.nodes + MAX_NODES
    for move, after in children.items():
        if all(search.find_bound(deal, LOST + 1) > LOST for deal in _list_deals(model, after)):
            return move
    return None


def _list_deals(model: Model, position: Position) -> Iterator[Position]:
    """Yield each way to deal the pool, as a position with open hands."""
    hands, hidden, pool = position.hands, position.hidden, position.pool
    if not any(hidden):
        model.spend(1)
        yield position._replace(pool=0, limits=(NO_LIMIT,) * len(hands))
        return
    seat = next(seat for seat, count in enumerate(hidden) if count)
    choices = combinations(model.unpack(pool & position.limits[seat]), hidden[seat])
    for cards in dict.fromkeys(map(sum, choices)):
        dealt = position._replace(
            hands=replace_at(hands, seat, hands[seat] + cards),
            hidden=replace_at(hidden, seat, 0),
            pool=pool - cards,
        )
        yield from _list_deals(model, dealt)
