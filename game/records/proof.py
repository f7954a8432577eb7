"""A deal that anyone can work out again from the server's secret and the players' nonces."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass


def sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


@dataclass(frozen=True, slots=True)
class Proof:
    """The rules' source of chance."""

    commitment: str
    secret: str
    nonces: tuple[str, ...]
    redeal: int = 0

    def shuffled(self, cards: Iterable[str]) -> list[str]:
        return sorted(cards, key=self._draw)

    def number(self, label: str, below: int) -> int:
        return int(self._draw(label), 16) % below

    def _draw(self, label: str) -> str:
        return sha256(f"{self.secret}:{','.join(self.nonces)}:{self.redeal}:{label}")
