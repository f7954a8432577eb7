"""The form of a lesson."""

from dataclasses import dataclass

from game.rules.interface import Setup


@dataclass(frozen=True, slots=True)
class Scene:
    setup: Setup
    steps: tuple[tuple[str, str], ...]
    """Words, then the learner's move and any replies. Without words, the moves make themselves."""
