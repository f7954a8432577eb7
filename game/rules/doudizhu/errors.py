"""Error messages for cards that make no valid play, or do not beat the last one."""

from collections import Counter

from game.rules.doudizhu.combinations import BOMB, MIN_CHAIN_LENGTH, ROCKET, SHAPES, Play
from game.rules.doudizhu.ranks import ACE, BLACK_JOKER, RED_JOKER, TWO, Rank
from game.rules.refusal import IllegalMove, gettext_noop

_CHAIN_WITH_TWO = {
    1: gettext_noop("a straight cannot contain a 2"),
    2: gettext_noop("a chain of pairs cannot contain a 2"),
    3: gettext_noop("an airplane cannot contain a 2"),
}
_CHAIN_WITH_GAP = {
    1: gettext_noop("a straight cannot skip a rank"),
    2: gettext_noop("a chain of pairs cannot skip a rank"),
    3: gettext_noop("the triples of an airplane must be consecutive"),
}
_CHAIN_TOO_SHORT = {
    1: gettext_noop("a straight needs at least five cards"),
    2: gettext_noop("a chain of pairs needs at least three pairs"),
}
_FOUR_AS_KICKERS = gettext_noop("kickers cannot be four of a rank")
_NOT_A_PLAY = gettext_noop("these cards do not make a play")


def explain_invalid_play(ranks: tuple[Rank, ...]) -> IllegalMove:
    """Return an error whose reason refers to the play that these ranks most resemble."""
    held = Counter(ranks)
    widths = set(held.values())
    if max(widths) > 4:
        reason = gettext_noop("no play has more than four of a rank")
    elif widths == {4} and len(held) == 2:
        reason = _FOUR_AS_KICKERS
    elif len(widths) == 1 and widths <= MIN_CHAIN_LENGTH.keys():
        reason = _explain_bad_chain(sorted(held), widths.pop())
    else:
        reason = _explain_bad_kickers(held)
    return IllegalMove("not_a_play", reason)


def _explain_bad_chain(ranks: list[Rank], width: int) -> str:
    gapless = ranks[-1] - ranks[0] == len(ranks) - 1
    if len(ranks) < MIN_CHAIN_LENGTH[width]:
        looks_like_chain = gapless and len(ranks) * width > 2
        return _CHAIN_TOO_SHORT[width] if looks_like_chain else _NOT_A_PLAY
    if ranks[-1] > TWO:
        return gettext_noop("a straight cannot contain a joker")
    if ranks[-1] == TWO:
        return _CHAIN_WITH_TWO[width]
    return _NOT_A_PLAY if gapless else _CHAIN_WITH_GAP[width]


def _explain_bad_kickers(held: Counter[Rank]) -> str:
    body = sorted(rank for rank, count in held.items() if count >= 3)
    if not body:
        return _NOT_A_PLAY
    if BLACK_JOKER in held and RED_JOKER in held:
        return gettext_noop("the two jokers cannot both be kickers")
    if len(body) == 1:
        if held[body[0]] == 4:
            return gettext_noop("a four takes two singles or two pairs")
        return gettext_noop("a triple takes one single or one pair")
    if any(_is_airplane_with_four_kickers(held, rank) for rank in body if held[rank] == 4):
        return _FOUR_AS_KICKERS
    if body[-2:] == [ACE, TWO]:
        return _CHAIN_WITH_TWO[3]
    if body[-1] - body[0] >= len(body):
        return _CHAIN_WITH_GAP[3]
    if 4 in held.values():
        return gettext_noop("a kicker cannot share a rank with the triples")
    return gettext_noop("an airplane takes one single for each triple, or one pair for each")


def _is_airplane_with_four_kickers(held: Counter[Rank], four: Rank) -> bool:
    """Return whether the cards would be an airplane if four of a rank could be kickers."""
    rest = held - Counter({four: 4})
    return any(
        shape.allows_kickers(body, rest - Counter(dict.fromkeys(body, shape.width)))
        for shape in SHAPES
        if shape.width == 3 and shape.size == held.total()
        for body in shape.find_bodies(rest)
    )


def explain_weak_play(play: Play, to_beat: Play) -> IllegalMove:
    if to_beat == ROCKET:
        reason = gettext_noop("nothing beats the rocket")
    elif play.shape == BOMB and play.power < to_beat.power:
        reason = gettext_noop("bombs rise from those with wilds, to natural ones, to four wilds")
    elif play.shape == to_beat.shape:
        reason = gettext_noop("that is not higher than the last play")
    elif to_beat.shape == BOMB:
        reason = gettext_noop("only a higher bomb or the rocket beats a bomb")
    elif play.kind == to_beat.kind:
        reason = gettext_noop("that is not the same length as the last play")
    else:
        reason = gettext_noop("that is not the same kind as the last play")
    return IllegalMove("does_not_beat", reason)
