"""Seating for card games: as few repeated meetings as can be found, and then like standing.

This is the social golfer problem, which has no quick exact answer, so a tabu search swaps players.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

from tournaments.history import History, PlayerId, Seating
from tournaments.scoring.standings import compute_standings

MIN_DUPLICATE_TABLES = 3
REPEAT_COST = 10**9
SAME_SEAT_COST = 10**6
"""For a full table whose players all had one seat last round, so that one must have it again."""
SEARCH_STEPS = 400
TABU_STEPS = 3
NEARBY_TABLES = 8
"""How far up and down the room a player may be swapped in one step."""

Group = list[PlayerId]
Swap = tuple[int, int, int, Group, Group]
"""The change in cost, two tables' indexes, and their new players."""


def seat_card_tables(history: History) -> list[Seating]:
    """Return the next round's tables. Computers fill the last, and in duplicate make up three."""
    search = _SeatingSearch(history)
    search.remove_repeats()
    search.group_by_standing()
    tables = [search.choose_seats(group) for group in search.list_groups()]
    missing = MIN_DUPLICATE_TABLES - len(tables) if history.format == "duplicate" else 0
    return tables + [(None,) * history.seats] * missing


class _SeatingSearch:
    def __init__(self, history: History) -> None:
        self._seats, self._random = history.seats, random.Random(len(history.rounds))
        self._meetings: defaultdict[PlayerId, Counter[PlayerId]] = defaultdict(Counter)
        self._past_seats: defaultdict[PlayerId, list[int]] = defaultdict(list)
        self._computer_tables: Counter[PlayerId] = Counter()
        for table in (table for tables in history.rounds for table in tables):
            people = dict(table.list_people())
            for seat, player in people.items():
                self._meetings[player].update(people.values())
                self._past_seats[player].append(seat)
                self._computer_tables[player] += None in table.players
        active = set(history.active_ids)
        order = [each.card.player for each in compute_standings(history)]
        order = [player for player in order if player in active]
        self._ranks = {player: rank for rank, player in enumerate(order)}
        if history.format == "duplicate":  # There, standing does not decide who sits together.
            self._ranks = dict.fromkeys(order, 0)
            self._random.shuffle(order)
        self._groups = self._cut_into_groups(order)

    def remove_repeats(self) -> None:
        """Move players from tables with a repeat, even for the worse, and keep the best seen."""
        costs = [self._get_cost(group) for group in self._groups]
        best_cost, best = sum(costs), list(self._groups)
        moved_at: dict[PlayerId, int] = {}
        for step in range(SEARCH_STEPS):
            faulty = [index for index, cost in enumerate(costs) if cost >= SAME_SEAT_COST]
            if not faulty:
                break
            tabu = {player for player, at in moved_at.items() if step - at <= TABU_STEPS}
            if swaps := list(self._list_swaps(self._random.choice(faulty), tabu)):
                self._random.shuffle(swaps)
                _change, i, j, first, second = min(swaps, key=lambda swap: swap[0])
                moved_at[first[-1]] = step
                self._groups[i], self._groups[j] = first, second
                costs[i], costs[j] = self._get_cost(first), self._get_cost(second)
            if sum(costs) < best_cost:
                best_cost, best = sum(costs), list(self._groups)
        self._groups = best

    def group_by_standing(self) -> None:
        """Make swaps until none lowers the cost."""
        unsettled = {index for index, group in enumerate(self._groups) if self._get_cost(group)}
        while unsettled:
            swap = min(self._list_swaps(unsettled.pop(), set()), default=None)
            if swap and swap[0] < 0:
                _change, i, j, self._groups[i], self._groups[j] = swap
                unsettled |= {i, j}

    def list_groups(self) -> list[Group]:
        """Return the groups with the leaders' first, and the one with computers last."""
        return sorted(self._groups, key=lambda g: (-len(g), min(self._ranks[p] for p in g)))

    def choose_seats(self, group: Group) -> Seating:
        """Give each player another seat than last round, and then one that they have had least."""

        def count_repeats(seating: Seating) -> tuple[int, int]:
            past = [(s, self._past_seats[p]) for s, p in enumerate(seating) if p is not None]
            return sum(had[-1:] == [s] for s, had in past), sum(had.count(s) for s, had in past)

        computers = [None] * (self._seats - len(group))
        return min(permutations([*group, *computers]), key=count_repeats)

    def _cut_into_groups(self, order: Sequence[PlayerId]) -> list[Group]:
        """Cut the order into tables. The computers go to the lowest who have had them least."""
        lowest_first = reversed(order)
        in_turn = sorted(lowest_first, key=lambda player: self._computer_tables[player])
        short = in_turn[: len(order) % self._seats]
        rest = [player for player in order if player not in short]
        groups = [rest[start : start + self._seats] for start in range(0, len(rest), self._seats)]
        return [*groups, short] if short else groups

    def _list_swaps(self, i: int, tabu: set[PlayerId]) -> Iterator[Swap]:
        """Yield the swaps of a player at table `i`. Each newcomer is last in their new group."""
        own, turns = self._groups[i], self._computer_tables
        for j in range(max(0, i - NEARBY_TABLES), min(len(self._groups), i + NEARBY_TABLES + 1)):
            other = self._groups[j]
            before = self._get_cost(own) + self._get_cost(other)
            for a, b in ((a, b) for a in own for b in other if i != j):
                if a in tabu or b in tabu or (len(own) != len(other) and turns[a] != turns[b]):
                    continue
                first = [*(player for player in own if player != a), b]
                second = [*(player for player in other if player != b), a]
                yield self._get_cost(first) + self._get_cost(second) - before, i, j, first, second

    def _get_cost(self, group: Group) -> int:
        ranks, cost = self._ranks, 0
        for a, b in combinations(group, 2):
            cost += REPEAT_COST * self._meetings[a].get(b, 0) + abs(ranks[a] - ranks[b])
        last = self._past_seats[group[0]][-1:]
        if last and len(group) > 1 and all(self._past_seats[p][-1:] == last for p in group):
            cost += SAME_SEAT_COST * (len(group) == self._seats)
        return cost
