"""Which tables suit a number of people, and who sits at which. Pure functions."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from itertools import accumulate, cycle


def suggest_tables(seats: Mapping[str, int], people: int) -> Counter[str]:
    """Return how many tables of each game seat just so many people, taking the games in turn.

    `seats` is each game's number of seats. It must include a 2 and a 3.
    """
    counts: Counter[str] = Counter()
    games = cycle(seats)
    while people >= 2:
        game = next(games)
        left = people - seats[game]
        if left == 0 or left >= 2:
            counts[game], people = counts[game] + 1, left
    return counts


def deal_people(
    people: Sequence[int], sizes: Sequence[int], blocks: Collection[tuple[int, int]]
) -> list[list[int]]:
    """Fill the tables in order. Two with a block between them meet only if they must."""
    tables: list[list[int]] = [[] for _ in sizes]
    # Keeping two apart must not spread the people over more tables than they fill.
    before = accumulate(sizes, initial=0)
    sizes = [min(size, len(people) - taken) for size, taken in zip(sizes, before, strict=False)]
    involved = {person for pair in blocks for person in pair}

    def count_blocks(person: int, table: list[int]) -> int:
        return sum((person, other) in blocks or (other, person) in blocks for other in table)

    # Those with a block sit first, while there is still a choice.
    for person in sorted(people, key=lambda each: each not in involved):
        with_room = (table for table, size in zip(tables, sizes, strict=True) if len(table) < size)
        min(with_room, key=partial(count_blocks, person)).append(person)
    return tables
