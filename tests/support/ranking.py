"""Settle rated matches in batches, and work out from their scores alone what they should leave."""

from collections import Counter, defaultdict
from functools import partial

from accounts.models import Skill, Standing, Tally
from accounts.rating_formula import Estimate, rate_match
from game.models import Match, Result
from game.rules import GAMES
from game.storage import event_store
from game.tables import events


def settle(*drivers, scores=None, lock_timeout=None):
    """End the matches in one commit, and tally nothing. By default each first seat wins."""
    changes = [
        driver.change(partial(end_match, scores=each))
        for driver, each in zip(drivers, scores or [(1, -1)] * len(drivers), strict=True)
    ]
    assert all(event_store.commit_changes(changes, lock_timeout))


def end_match(change, scores):
    change.add(events.MatchEnded(scores, "next", None))


def assert_equal_to_a_recount():
    """Compare the stored ratings, standings and tallies with those of a count from scratch."""
    estimates, lines = defaultdict(Estimate), defaultdict(Counter)
    firsts = Result.objects.filter(seat=0, voided=False).order_by("pk")
    for match in (Match.objects.get(pk=key) for key in firsts.values_list("match", flat=True)):
        rows, game = list(match.results.select_related("user").order_by("seat")), match.game
        before, scores = [estimates[r.user_id, game] for r in rows], [r.score for r in rows]
        terms = GAMES[game].has_teams, match.receipt["max_sigma"], match.weight / 100
        for row, after in zip(rows, rate_match(before, scores, *terms), strict=True):
            assert row.estimate == after
            estimates[row.user_id, game] = after
            for period in match.receipt["periods"]:
                for kind in ("points:", f"points:{game}", f"rating:{game}"):
                    line = lines[f"{kind}:{period}", row.user_id, row.user.is_active]
                    line.update(matches=1, wins=int(row.score > 0))
                    if kind.startswith("rating"):
                        line["value"] = after.rating
                    else:
                        line["value"] += int(row.points * match.weight / 100)
    assert {(s.user_id, s.game): s.estimate for s in Skill.objects.all()} == estimates
    stored = Standing.objects.values_list("board", "user", "listed", "value", "matches", "wins")
    assert set(stored) == {(*k, n["value"], n["matches"], n["wins"]) for k, n in lines.items()}
    places = Counter((board, n["value"]) for (board, _, listed), n in lines.items() if listed)
    assert {(t.board, t.value): t.players for t in Tally.objects.exclude(players=0)} == places
