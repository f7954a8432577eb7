"""Finds the rating step that suits each game: `python -m benchmarks.rating_steps [GAME ...]`.

A club plays real matches. Its players are the easy computer player, each making a known share of
its moves at random, so the luckier the game, the less that share decides. Ratings are then worked
out from short runs of those matches with each `max_sigma`, to see how well they predict the
club's other matches. The smallest that does about as well as any gives the steadiest ratings, and
goes into `game/storage/results/ratings.py`.
"""

import argparse
import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations
from random import Random
from statistics import fmean

from accounts import rating_formula
from accounts.rating_formula import Estimate
from game import bots
from game.arena.openings import SeededRandom
from game.bots.move_request import History, MoveRequest, SearchBudget
from game.rules import GAMES
from game.rules.interface import AnyRules
from game.rules.options import resolve_options

RANDOM_SHARES = (0.0, 0.2, 0.4, 0.6, 0.8, 1.0)
"""The share of random moves that each of the club's players makes, strongest first."""
SIGMAS = (1.0, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.5, rating_formula.MAX_SIGMA)
MATCHES_PER_PLAYER = 60
"""How many matches a player has in one run."""
TOLERANCE = 0.005
"""Log losses that differ by less are about as good."""
_MU_PER_LOG_ODDS = math.sqrt(2) * 25 / 6
"""The rating gap that the model equates with odds of e to one, when it is certain."""


@dataclass(frozen=True, slots=True)
class Outcome:
    """Players and scores are in order of seat."""

    players: Sequence[int]
    scores: Sequence[int]


def play_match(
    rules: AnyRules, random_shares: Sequence[float], rng: SeededRandom
) -> tuple[int, ...]:
    """Play one match under the default options, and return its scores."""
    options = resolve_options(rules.options, {})
    state = rules.start(options, rules.deal(options, rng))
    history: History = ()
    while (seat := rules.turn(state)) is not None:
        if rng.random() < random_shares[seat]:
            move = rng.choice(list(rules.legal_moves(state)))
        else:
            budget = SearchBudget(0, rng.getrandbits(31))
            request = MoveRequest(rules.name, rules.view(state, seat), history, "easy", budget)
            move = rules.read_move(bots.rank_moves_by_heuristics(request)[0])
        state, history = rules.play(state, move), (*history, (seat, str(move)))
    scores = rules.scores(state)
    assert scores is not None
    return play_match(rules, random_shares, rng) if rules.is_void(state) else scores


def simulate_club(
    rules: AnyRules, shares: Sequence[float], matches: int, rng: SeededRandom
) -> list[Outcome]:
    seats = rules.seats(resolve_options(rules.options, {}))
    tables = [rng.sample(range(len(shares)), seats) for _ in range(matches)]
    return [Outcome(table, play_match(rules, [shares[p] for p in table], rng)) for table in tables]


def compute_ratings(rules: AnyRules, outcomes: Sequence[Outcome], sigma: float) -> list[Estimate]:
    club = [Estimate()] * len(RANDOM_SHARES)
    for outcome in outcomes:
        before = [club[player] for player in outcome.players]
        after = rating_formula.rate_match(before, outcome.scores, rules.has_teams, sigma)
        for player, estimate in zip(outcome.players, after, strict=True):
            club[player] = estimate
    return club


def compute_log_loss(
    rules: AnyRules, club: Sequence[Estimate], outcomes: Sequence[Outcome]
) -> float:
    """Measure how badly ratings predict which of two sides does better. Guessing gives 0.693."""
    losses = []
    for outcome in outcomes:
        sides = [
            (outcome.scores[side[0]], fmean(club[outcome.players[seat]].mu for seat in side))
            for side in rating_formula.group_into_sides(outcome.scores, rules.has_teams)
        ]
        losses += [
            math.log1p(math.exp((other_mu - mu) / _MU_PER_LOG_ODDS))
            for (score, mu), (other_score, other_mu) in permutations(sides, 2)
            if score > other_score
        ]
    return fmean(losses)


def compare_sigmas(
    rules: AnyRules, outcomes: list[Outcome], runs: int, rng: Random
) -> dict[float, float]:
    """Return the mean log loss of each `max_sigma`, on matches that it has not seen."""
    length = MATCHES_PER_PLAYER * len(RANDOM_SHARES) // len(outcomes[0].players)
    orders = [rng.sample(outcomes, len(outcomes)) for _ in range(runs)]
    return {
        sigma: fmean(
            compute_log_loss(rules, compute_ratings(rules, order[:length], sigma), order[length:])
            for order in orders
        )
        for sigma in SIGMAS
    }


def main() -> None:
    parser = argparse.ArgumentParser(description="Find the rating step that suits each game.")
    parser.add_argument("games", nargs="*", metavar="GAME", help="default: all")
    parser.add_argument("--matches", type=int, default=600)
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if unknown := set(arguments.games) - GAMES.keys():
        parser.error(f"there is no game called {min(unknown)}; choose from {', '.join(GAMES)}")
    fewest = MATCHES_PER_PLAYER * len(RANDOM_SHARES)
    if arguments.matches < fewest or arguments.runs < 1:
        parser.error(f"it takes at least {fewest} matches and one run")
    for game in arguments.games or GAMES:
        rules, rng = GAMES[game], SeededRandom(arguments.seed)
        outcomes = simulate_club(rules, RANDOM_SHARES, arguments.matches, rng)
        losses = compare_sigmas(rules, outcomes, arguments.runs, rng)
        best = min(s for s, loss in losses.items() if loss < min(losses.values()) + TOLERANCE)
        print(f"{game}: max_sigma {best:.2f} is best")
        print(*(f"  {sigma:.2f}: {loss:.4f}" for sigma, loss in losses.items()), flush=True)


if __name__ == "__main__":
    main()
