from django.urls import path

from accounts.api.endpoints import endpoint
from game.web.replays import views

urlpatterns = [
    path("matches/<uuid:match_id>/", views.match_page, name="replay"),
    path("replay/", views.record_page, name="replay_record"),
    path("replay/play", views.play_on, name="play_on"),
    path("deals/", views.deals_page, name="deals"),
    path("api/suggestions", endpoint(post=views.suggestions)),
]
