"""Lay out a line over time, for `parts/chart.html`."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.utils import timezone
from django.utils.formats import date_format

WIDTH, HEIGHT = 300, 80
MAX_VALUES = 100
"""How many of the latest values a chart shows."""


@dataclass(frozen=True, slots=True)
class Chart:
    points: str
    lowest: int
    highest: int
    first_date: str
    last_date: str


def build_chart(start: int, values: Sequence[tuple[datetime, int]]) -> Chart:
    """Scale a starting value and one or more later ones, oldest first, to evenly spaced points."""
    line = [start, *(value for _at, value in values)]
    lowest, highest = min(line), max(line)
    x_step, y_step = WIDTH / len(values), HEIGHT / max(highest - lowest, 1)
    points = (f"{i * x_step:.1f},{(highest - value) * y_step:.1f}" for i, value in enumerate(line))
    return Chart(" ".join(points), lowest, highest, *_format_dates(values[0][0], values[-1][0]))


def _format_dates(first: datetime, last: datetime) -> tuple[str, str]:
    first, last = timezone.localtime(first), timezone.localtime(last)
    style = "MONTH_DAY_FORMAT" if first.year == timezone.localdate().year else "DATE_FORMAT"
    if first.date() == last.date():
        return f"{date_format(first, style)} {first:%H:%M}", f"{last:%H:%M}"
    return date_format(first, style), date_format(last, style)
