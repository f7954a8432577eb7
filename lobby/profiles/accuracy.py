"""A player's accuracy over time in one game, from the matches that have been reviewed."""

from dataclasses import dataclass
from statistics import fmean

from django.db.models import QuerySet

from game.models import Result
from lobby.profiles.chart import MAX_VALUES, Chart, build_chart
from review.selectors import list_accuracies


@dataclass(frozen=True, slots=True)
class Accuracy:
    average: int
    matches: int
    chart: Chart | None


def get_accuracy(results: QuerySet[Result]) -> Accuracy | None:
    """Sum up the latest reviewed ones of these results, which come newest first."""
    if not (values := list_accuracies(results, MAX_VALUES)[::-1]):
        return None
    chart = build_chart(values[0][1], values) if len(values) > 1 else None
    return Accuracy(round(fmean(value for _at, value in values)), len(values), chart)
