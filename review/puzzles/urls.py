from django.urls import path

from accounts.api.helpers import endpoint
from review.puzzles import api, views

urlpatterns = [
    path("puzzles/", views.index_page, name="puzzles"),
    path("puzzles/daily/", views.daily_puzzle, name="daily_puzzle"),
    path("puzzles/start/", views.start_rating, name="start_puzzle_rating"),
    path("puzzles/<game>/", views.next_puzzle, name="next_puzzle"),
    path("puzzles/<game>/<puzzle_id>/", views.puzzle_page, name="puzzle"),
    path("api/puzzles/<game>/<puzzle_id>/moves", endpoint(post=api.judge_moves)),
    path("api/puzzles/<game>/<puzzle_id>/hint", endpoint(post=api.give_hint)),
    path("api/puzzles/<game>/<puzzle_id>/solution", endpoint(post=api.give_solution)),
    path("api/puzzles/<game>/<puzzle_id>/check", endpoint(post=api.check_selection)),
]
