"""The parts that a lesson is written in. The learner always has seat 0."""

from dataclasses import dataclass

from game.rules.interface import Setup


@dataclass(frozen=True, slots=True)
class Step:
    text: str
    """With none, the step plays its moves without showing them."""
    moves: str = ""
    """The learner's move and any replies, with commas between them."""
    wins: bool = False
    """Whether the learner's move wins against every defence. A test proves it."""
    losing: tuple[str, ...] = ()
    """Tempting moves that lose, which a test proves too."""

    def list_moves(self) -> list[str]:
        return self.moves.split(", ") if self.moves else []


@dataclass(frozen=True, slots=True)
class Scene:
    setup: Setup
    steps: tuple[Step, ...]


def skip(*moves: str) -> Step:
    """Return a step that leads, unseen, to the next position worth teaching."""
    return Step("", ", ".join(moves))
