"""Choosing who plays with whom, and where."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from game.models import Table
from game.tables.state import Level
from lobby.quick_match.queue import Candidate


@dataclass(frozen=True, slots=True)
class Plan:
    group: list[Candidate]
    table: Table | None = None
    """The table to fill. Without one, a new table is opened."""
    level: Level | None = None
    """That of the computer players who take the remaining seats, if any do."""


def plans(candidates: Sequence[Candidate], seats: int) -> Iterator[Plan]:
    """Yield ways to fill a table, best first: the fullest of the short tables, and last a new one.

    Anyone may be moved from one short table to fill another, which is how they merge.
    """
    short = dict.fromkeys(table for candidate in candidates for table in candidate.tables_to_fill)
    for table in sorted(short, key=lambda table: table.seats.count(None)):
        staying = [candidate for candidate in candidates if table in candidate.tables]
        others = [candidate for candidate in candidates if table not in candidate.tables]
        people = sum(1 for seat in table.seats if seat and not seat["bot"])
        if table.is_closed_to_newcomers or len(compatible(staying, people)) < people:
            continue
        if group := _completed(staying, others, people + table.seats.count(None)):
            yield Plan(group, table)
    if group := _completed([], candidates, seats):
        yield Plan(group)


def plans_with_computers(group: list[Candidate], level: Level) -> Iterator[Plan]:
    """Yield ways to start at once for the first of the group, at their own table if they can."""
    for table in group[0].tables_to_fill:
        yield Plan(group[:1], table, level)
    yield Plan(group, level=level)


def compatible(candidates: Sequence[Candidate], limit: int) -> list[Candidate]:
    """Return the first candidate and those who can join them, up to the limit."""
    group: list[Candidate] = []
    for candidate in candidates:
        if len(group) < limit and _fits(candidate, group):
            group.append(candidate)
    return group


def _completed(
    group: list[Candidate], others: Sequence[Candidate], size: int
) -> list[Candidate] | None:
    """Add the earliest of the others that make up the size, none of whom has blocked another."""
    if len(group) >= size:
        return group
    for index, candidate in enumerate(others[: max(0, len(group) + len(others) - size + 1)]):
        if _fits(candidate, group) and (
            whole := _completed([*group, candidate], others[index + 1 :], size)
        ):
            return whole
    return None


def _fits(candidate: Candidate, group: Sequence[Candidate]) -> bool:
    return not any(candidate.user.pk in member.avoids for member in group)
