"""Work ratings and leaderboards out again from the matches, and compare what the site shows."""

import re
from collections import Counter, defaultdict
from contextlib import suppress
from graphlib import TopologicalSorter
from itertools import pairwise

from accounts.rating_formula import Estimate, rate_match
from game.rules import GAMES
from game.storage.results.ratings import get_max_sigma
from tests.faults.harness import STAKE
from tests.support.services import wait_until

NAME_PREFIX = "member"
"""Searching for it lists every player of a leaderboard, up to ten."""
_ROW = re.compile(
    r'class="rank">(\d+)<.*?<bdi>(\w+)</bdi>'
    r'.*?class="numeric">([+−]?\d+)\??<small>won (\d+) of (\d+)',
    re.DOTALL,
)


def check_ratings_and_leaderboards(users, matches):
    estimates = defaultdict(lambda: defaultdict(Estimate))
    winnings, wins, played = (defaultdict(Counter) for _ in range(3))
    for match_id in _sort_by_settlement(users):
        game, scores = matches[match_id]
        shown, rules = users[0].get(f"/api/matches/{match_id}/results"), GAMES[game]
        assert shown["unranked"] is None
        before, share = [estimates[game][name] for name in scores], shown["weight"] / 100
        after = rate_match(before, [*scores.values()], rules.has_teams, get_max_sigma(rules), share)
        assert [(row["score"], row["rating"]) for row in shown["results"]] == [
            (score, new.rating) for score, new in zip(scores.values(), after, strict=True)
        ], "a rating differs from the recount"
        estimates[game].update(zip(scores, after, strict=True))
        for board in ("", game):
            for name, score in scores.items():
                winnings[board][name] += int(score * STAKE * shown["weight"] / 100)
                wins[board][name] += score > 0
                played[board][name] += 1

    def check(measure, game, values):
        places = {name: 1 + sum(v > values[name] for v in values.values()) for name in values}
        rows = {n: (places[n], values[n], wins[game][n], played[game][n]) for n in values}
        _check_leaderboard(users[0].server, f"by={measure}&game={game}", rows)

    for game, values in winnings.items():
        check("points", game, values)
    for game, by_name in estimates.items():
        check("rating", game, {name: estimate.rating for name, estimate in by_name.items()})


def _sort_by_settlement(users):
    """Return the matches in an order that agrees with every player's ledger."""
    order = TopologicalSorter()
    for user in users:
        newest_first = [entry["match"] for entry in user.ledger() if entry["reason"] == "match"]
        order.add(newest_first[0])
        for later, earlier in pairwise(newest_first):
            order.add(later, earlier)
    return order.static_order()


def _check_leaderboard(server, query, expected):
    """`expected` has each player's place, value, wins and matches."""

    def read():
        _, page = server.request(f"/leaderboard/?{query}&q={NAME_PREFIX}")
        return {
            name: tuple(int(number.replace("−", "-")) for number in (place, *rest))
            for place, name, *rest in _ROW.findall(page)
        }

    # Places may lag behind the last match for a moment.
    with suppress(AssertionError):
        wait_until(lambda: read() == expected, seconds=15)
    assert read() == expected, f"the leaderboard {query} differs from the recount"
