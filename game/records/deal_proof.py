"""The proof of a fair deal: anyone can repeat it from the server's secret and players' nonces."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass


def sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


@dataclass(frozen=True, slots=True)
class Proof:
    """The inputs that fix a deal. The rules draw all their randomness from it."""

    commitment: str
    secret: str
    nonces: tuple[str, ...]
    redeal: int = 0

    def shuffled(self, cards: Iterable[str]) -> list[str]:
        return sorted(cards, key=self._hash_with_secret)

    def number(self, label: str, below: int) -> int:
        return int(self._hash_with_secret(label), 16) % below

    def _hash_with_secret(self, label: str) -> str:
        return sha256(f"{self.secret}:{','.join(self.nonces)}:{self.redeal}:{label}")
