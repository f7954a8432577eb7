from django.urls import path

from accounts.api.helpers import endpoint
from game.web.replays import views

urlpatterns = [
    path("matches/<uuid:match_id>/", views.match_replay_page, name="replay"),
    path("replay/", views.uploaded_replay_page, name="replay_record"),
    path("replay/play", views.start_practice, name="play_on"),
    path("deals/", views.fair_deals_page, name="deals"),
    path("api/suggestions", endpoint(post=views.suggest_moves)),
]
