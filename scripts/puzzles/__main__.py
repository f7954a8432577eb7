"""Find a game's puzzles, rate them, and write their file. The same seed gives the same file."""

import hashlib
import math
from argparse import ArgumentParser
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from itertools import islice
from operator import attrgetter
from random import Random

import msgspec
from tqdm import tqdm

from game.records.format import Record
from review.puzzles.catalogue import Position, Puzzle, save_puzzles
from scripts.puzzles.prover import Prover, Unsuitable
from scripts.puzzles.tree import SolutionTree

# Imported only when chosen, as Wuhu Qi's compiles its engine.
_FINDERS = {
    "doudizhu": ("cards", "DouDizhuProver.find_candidates"),
    "bigtwo": ("cards", "BigTwoProver.find_candidates"),
    "gomoku": ("gomoku", "find_candidates"),
    "wuhu": ("wuhu", "find_candidates"),
}
_EASIEST, _HARD, _HARDEST = 800, 2100, 2400
_HARD_PERCENTILE = 0.95


@dataclass(frozen=True, slots=True)
class Found:
    record: Record
    positions: tuple[Position, ...]
    effort: float


def find_puzzles(game: str, seed: int) -> Iterator[Found]:
    """Yield distinct puzzles without end, at most one from each match."""
    module, name = _FINDERS[game]
    find_candidates: Callable[[Random], Iterator[Prover]]
    find_candidates = attrgetter(name)(import_module(f"scripts.puzzles.{module}"))
    rng = Random(f"{game}:{seed}")
    seen: set[Hashable] = set()
    while True:
        for prover in find_candidates(rng):
            if (identity := prover.get_identity()) in seen:
                continue
            seen.add(identity)
            with suppress(Unsuitable):
                tree = SolutionTree(prover)
                yield Found(prover.record, tree.list_positions(), tree.effort)
                break


def rate(found: list[Found]) -> Iterator[Puzzle]:
    """Give each puzzle a difficulty by its effort's square root, as large efforts are rare."""
    roots = sorted(math.sqrt(puzzle.effort) for puzzle in found)
    least, high = roots[0], roots[int(len(roots) * _HARD_PERCENTILE)]
    for puzzle in found:
        share = (math.sqrt(puzzle.effort) - least) / (high - least or 1)
        difficulty = _EASIEST + (_HARD - _EASIEST) * share
        digest = hashlib.sha256(msgspec.json.encode(puzzle.record)).hexdigest()
        rounded = min(10 * round(difficulty / 10), _HARDEST)
        yield Puzzle(digest[:8], rounded, puzzle.record, puzzle.positions)


def main() -> None:
    parser = ArgumentParser(prog="python -m scripts.puzzles", description=__doc__)
    parser.add_argument("game", choices=_FINDERS)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=410)
    options = parser.parse_args()
    puzzles = islice(find_puzzles(options.game, options.seed), options.count)
    save_puzzles(options.game, rate(list(tqdm(puzzles, total=options.count, mininterval=10))))


if __name__ == "__main__":
    main()
