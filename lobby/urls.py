from django.urls import path

from accounts.api.endpoints import endpoint
from game.web.api import new_table
from lobby import api, views
from lobby.leaderboard import leaderboard
from lobby.profiles import views as profiles
from lobby.quick_match import views as quick

urlpatterns = [
    path("", views.home, name="home"),
    path("play", views.play_computer, name="play_computer"),
    path("quick", views.quick_match, name="quick_match"),
    path("quick/<str:game>/", quick.waiting_page, name="waiting"),
    path("new/<str:game>/", views.new_table, name="new_table"),
    path("join", views.join, name="join"),
    path("leaderboard/", leaderboard, name="leaderboard"),
    path("players/<int:player>/", profiles.player, name="player"),
    path("accounts/points/", profiles.points, name="points"),
    path("accounts/export/", profiles.export, name="export_data"),
    path("api/tables", endpoint(get=api.tables, post=new_table)),
    path("api/quick", endpoint(post=quick.look, delete=quick.stop_looking)),
]
