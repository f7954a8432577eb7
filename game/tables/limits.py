"""The host's settings, as far as a table needs them."""

import math
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class TableLimits:
    watchers: int
    chat_characters: int
    chat_lines: int
    chat_seconds: float
    leaving_penalty: int
    computer_seconds: float
    away_seconds: float
    empty_seconds: float
    abandoned_seconds: float
    outage_at: float = -math.inf
    """When the site's clock last stopped."""
