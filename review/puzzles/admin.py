from django.contrib import admin
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from accounts.admin.base import ReadOnlyAdmin
from review.puzzles.models import Attempt, PuzzleRating, Rating, SolverRating


@admin.display(description=_("puzzle"))
def link_to_puzzle(row: Attempt | PuzzleRating) -> str:
    url = reverse("puzzle", args=[row.game, row.puzzle])
    return format_html('<a href="{}">{}</a>', url, row.puzzle)


@admin.display(description=_("Rating"))
def show_rating(row: Rating) -> str:
    return str(row.rating)


@admin.register(PuzzleRating)
class PuzzleRatingAdmin(ReadOnlyAdmin):
    list_display = ["game", link_to_puzzle, show_rating, "attempts", "solved"]
    list_filter = ["game"]
    ordering = ["-attempts", "pk"]


@admin.register(SolverRating)
class SolverRatingAdmin(ReadOnlyAdmin):
    list_display = ["user", "game", show_rating, "attempts", "solved", "run"]
    list_select_related = ["user"]
    ordering = ["-pk"]


@admin.register(Attempt)
class AttemptAdmin(ReadOnlyAdmin):
    list_display = ["created_at", "user", "game", link_to_puzzle, "solved", "change"]
    list_select_related = ["user"]
    ordering = ["-pk"]
