"""Times reviews, and compares the levels' accuracy: `python -m benchmarks.reviews [GAME ...]`.

Our three levels play one another, taking the seats in turn. Each match then gets the review that
the site would make, on one core. The times are CPU seconds, without the loading of the engine.
"""

import argparse
import time
from statistics import fmean

from game import bots
from game.bots.move_request import LEVELS, Level
from game.records.verifier import ReplayedMatch, replay_record
from review.analysis.match import ANALYSTS, MatchReviewer, summarise_seats
from scripts.training.level_matches import play_record


def measure_game(game: str, matches: int, seconds: float) -> None:
    bots.load_engine(game)
    times, lengths = [], []
    accuracies: dict[Level, list[int]] = {level: [] for level in LEVELS}
    for number in range(matches):
        step = 1 if number // len(LEVELS) % 2 == 0 else -1
        levels = [LEVELS[(number + step * seat) % len(LEVELS)] for seat in range(len(LEVELS))]
        match = replay_record(play_record(game, levels, f"benchmark:{number}", seconds))
        assert isinstance(match, ReplayedMatch)
        if match.rules.is_void(match.state):
            continue
        started, reviewer = time.process_time(), MatchReviewer(match, seed=0)
        plies = range(len(match.history))
        moves = [reviewer.review_move(ply, with_good_moves=True) for ply in plies]
        times.append(time.process_time() - started)
        lengths.append(len(moves))
        for seat, summary in enumerate(summarise_seats(match, moves)):
            accuracies[levels[seat % len(levels)]].append(summary.accuracy)
    by_level = ", ".join(f"{level} {fmean(each):.0f}" for level, each in accuracies.items() if each)
    print(
        f"{game}: {len(times)} matches of {fmean(lengths):.0f} moves;"
        f" {fmean(times):.1f} s on average and {max(times):.1f} s at most; accuracy: {by_level}",
        flush=True,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Time reviews, and compare the levels' accuracy.")
    parser.add_argument("games", nargs="*", metavar="GAME", default=list(ANALYSTS))
    parser.add_argument("--matches", type=int, default=18, help="of each game")
    parser.add_argument("--seconds", type=float, default=0.05, help="for a player's move")
    options = parser.parse_args()
    for name in options.games:
        measure_game(name, options.matches, options.seconds)
