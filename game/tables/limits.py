"""The site's limits and timeouts, passed to tables because they cannot read Django's settings."""

import math
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class TableLimits:
    max_watchers: int
    chat_characters: int
    chat_lines: int
    chat_seconds: float
    leaving_penalty: int
    computer_seconds: float
    """The shortest pause before a computer's move."""
    away_seconds: float
    """How long an offline player keeps a seat between matches, and a removed one may not sit."""
    empty_seconds: float
    """How long a table stays open with nobody connected."""
    abandoned_seconds: float
    """How long a match without a clock waits for an offline player."""
    outage_at: float = -math.inf
    """When the site's clock last stopped."""
