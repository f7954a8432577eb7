"""Choose who in the queue plays with whom, and at which table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from game.bots.move_request import Level
from game.models import Table
from lobby.quick_match.queue import Candidate


@dataclass(frozen=True, slots=True)
class Plan:
    group: list[Candidate]
    table: Table | None = None
    """The table to fill. Without one, a new table is opened."""
    level: Level | None = None
    """If set, computers of this level take the remaining seats."""


def make_plans(candidates: Sequence[Candidate], seats: int) -> Iterator[Plan]:
    """Yield ways to fill a table: the fullest table first, a new one last.

    A player may be moved from one unfilled table to another, so that such tables merge.
    """
    unfilled = dict.fromkeys(table for each in candidates for table in each.tables_to_fill)
    for table in sorted(unfilled, key=lambda table: table.seats.count(None)):
        staying = [candidate for candidate in candidates if table in candidate.tables]
        others = [candidate for candidate in candidates if table not in candidate.tables]
        people = sum(1 for seat in table.seats if seat and not seat["bot"])
        if table.is_closed_to_newcomers or len(select_compatible(staying, people)) < people:
            continue
        if group := _complete_group(staying, others, people + table.seats.count(None)):
            yield Plan(group, table)
    if group := _complete_group([], candidates, seats):
        yield Plan(group)


def make_plans_with_computers(group: list[Candidate], level: Level) -> Iterator[Plan]:
    """Yield ways to start at once for the first of the group, at their own table if they can."""
    for table in group[0].tables_to_fill:
        yield Plan(group[:1], table, level)
    yield Plan(group, level=level)


def select_compatible(candidates: Sequence[Candidate], limit: int) -> list[Candidate]:
    """Return the first candidate and those who can join them, up to the limit."""
    group: list[Candidate] = []
    for candidate in candidates:
        if len(group) < limit and _can_join(candidate, group):
            group.append(candidate)
    return group


def _complete_group(
    group: list[Candidate], others: Sequence[Candidate], size: int
) -> list[Candidate] | None:
    """Fill the group from the earliest of the others, with no blocks among them, if possible."""
    if len(group) >= size:
        return group
    for index, candidate in enumerate(others[: max(0, len(group) + len(others) - size + 1)]):
        joined, rest = [*group, candidate], others[index + 1 :]
        if _can_join(candidate, group) and (whole := _complete_group(joined, rest, size)):
            return whole
    return None


def _can_join(candidate: Candidate, group: Sequence[Candidate]) -> bool:
    return not any(candidate.user.pk in member.blocked_ids for member in group)
