"""Coming, going, and who sits where."""

from dataclasses import replace

from game.rules.interface import Seat
from game.rules.refusal import Refusal, gettext_noop
from game.tables import events, guards
from game.tables.draft import Draft
from game.tables.model import Level, Person, Visit

BOT_NAMES = ("Longjing", "Oolong", "Jasmine", "Pu'er")


def connect(draft: Draft, visit: Visit) -> None:
    table = draft.table
    if table.closed:
        raise guards.shut_out(table)
    has_seat = table.seat_of(visit.person.user) is not None or table.free_seat is not None
    if has_seat and not visit.watching:
        sit(draft, visit)
    else:
        _make_room_to_watch(draft, visit)
        draft.add(events.Connected(visit))


def disconnect(draft: Draft, visit_id: str) -> None:
    if visit_id in draft.table.visits:
        draft.add(events.Disconnected(visit_id))


def sit(draft: Draft, visit: Visit) -> None:
    """Give the visitor their own seat back, else the lowest free one."""
    visit, user = replace(visit, watching=False), visit.person.user
    if draft.table.visits.get(visit.id) != visit:
        draft.add(events.Connected(visit))
    seat = draft.table.seat_of(user)
    if seat is None:
        draft.add(events.Sat(guards.free_seat(draft.table), visit.person))
    elif draft.table.sitters[seat].auto:
        draft.add(events.AutoSet(seat, False))
    if draft.table.host is None:
        draft.add(events.HostPassed(user))


def stand(draft: Draft, visit: Visit) -> None:
    seat = guards.own_seat(draft.table, visit)
    guards.between_matches(draft.table)
    _make_room_to_watch(draft, visit)
    draft.add(events.Stood(seat))


def leave(draft: Draft, visit: Visit) -> None:
    user = visit.person.user
    # Switching off a second screen that only watches must not cost its owner the match.
    if not (visit.watching and draft.table.seat_of(user) is not None):
        give_up_seat(draft, user, draft.policy.leaving_penalty)


def give_up_seat(draft: Draft, user: int, penalty: int = 0) -> None:
    seat = draft.table.seat_of(user)
    if seat is not None:
        sitter = draft.table.sitters[seat]
        if not draft.table.running:
            draft.add(events.Stood(seat))
        elif not sitter.left:
            draft.add(events.LeftMatch(seat, 0 if sitter.penalised else penalty))
    if draft.table.host == user:
        pass_host(draft)


def pass_host(draft: Draft) -> None:
    """Hand the creator's role to a player who is here, or else to the next one who sits."""
    table = draft.table
    heirs = (
        sitter.user
        for sitter in table.sitters.values()
        if sitter.user not in (None, table.host) and sitter.away_since is None and not sitter.left
    )
    draft.add(events.HostPassed(next(heirs, None)))


def add_bot(draft: Draft, visit: Visit, level: Level) -> None:
    guards.is_host(draft.table, visit)
    guards.between_matches(draft.table)
    _seat_bot(draft, level)


def seat_with_bots(draft: Draft, person: Person) -> None:
    draft.add(events.Sat(guards.free_seat(draft.table), person))
    while draft.table.free_seat is not None:
        _seat_bot(draft, "normal")


def remove(draft: Draft, visit: Visit, seat: Seat) -> None:
    guards.is_host(draft.table, visit)
    guards.between_matches(draft.table)
    if seat not in draft.table.sitters:
        raise Refusal("empty_seat", gettext_noop("nobody is in that seat"))
    draft.add(events.Stood(seat))


def close_if_deserted(draft: Draft) -> None:
    table = draft.table
    if table.host is None and not (table.visits or table.running or table.closed):
        draft.add(events.Closed())


def _seat_bot(draft: Draft, level: Level) -> None:
    seat = guards.free_seat(draft.table)
    taken = {sitter.name for sitter in draft.table.sitters.values() if sitter.is_bot}
    draft.add(events.BotSat(seat, next(name for name in BOT_NAMES if name not in taken), level))


def _make_room_to_watch(draft: Draft, visit: Visit) -> None:
    table, most = draft.table, draft.policy.watchers
    if table.terms.max_watchers is not None:
        most = min(most, table.terms.max_watchers)
    if len(table.watchers - {visit.person.user}) >= most:
        raise Refusal(
            "too_many_watchers",
            gettext_noop("there is no room to watch: this table's limit of watchers is %(limit)d"),
            limit=most,
        )
