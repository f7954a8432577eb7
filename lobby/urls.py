from django.urls import path

from accounts.api.helpers import endpoint
from lobby import api, views
from lobby.leaderboard import leaderboard_page
from lobby.profiles import views as profiles
from lobby.quick_match import views as quick

urlpatterns = [
    path("", views.home, name="home"),
    path("play", views.play_computer, name="play_computer"),
    path("one-screen", views.play_on_one_screen, name="play_on_one_screen"),
    path("quick", views.start_quick_match, name="quick_match"),
    path("quick/<str:game>/", quick.waiting_page, name="waiting"),
    path("new/<str:game>/", views.new_table, name="new_table"),
    path("join", views.join_by_code, name="join"),
    path("leaderboard/", leaderboard_page, name="leaderboard"),
    path("players/<int:player>/", profiles.player_page, name="player"),
    path("accounts/points/", profiles.points_page, name="points"),
    path("accounts/export/", profiles.export_my_data, name="export_data"),
    path("api/tables", endpoint(get=api.list_tables, post=api.create_table)),
    path("api/quick", endpoint(post=quick.poll_queue, delete=quick.leave_queue)),
]
