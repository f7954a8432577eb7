from django.urls import include, path

from accounts.api.helpers import endpoint
from tournaments.web import actions, details, downloads, listing, pages

_pages = [
    path("", pages.tournament_page),
    path("television", pages.television_page, name="tournament_television"),
    path("standings", details.standings_page, name="tournament_standings"),
    path("manage", details.manage_page, name="tournament_manage"),
    path("players/<int:player>", details.player_page, name="tournament_player"),
    path("rounds/<int:number>", details.round_page, name="tournament_round"),
    path("rounds/<int:number>/tables/<int:table>", details.table_page, name="tournament_table"),
    path("rounds/<int:number>/deals/<int:deal>", details.deal_page, name="tournament_deal"),
    path("results.csv", downloads.download_csv, name="tournament_csv"),
    path("results.trf", downloads.download_trf, name="tournament_trf"),
    path("withdraw", actions.withdraw, name="tournament_withdraw"),
    path("rounds/<int:number>/start", actions.start_round, name="tournament_start"),
    path("rounds/<int:rounds>/make-last", actions.set_rounds, name="tournament_set_rounds"),
    path("pause", actions.set_paused, {"paused": True}, name="tournament_pause"),
    path("resume", actions.set_paused, {"paused": False}, name="tournament_resume"),
    path("again", actions.run_again, name="tournament_again"),
    path("chat", endpoint(post=actions.post_chat_line)),
    path(
        "chat/<int:line>",
        endpoint(post=actions.report_chat_line, delete=actions.delete_chat_line),
    ),
]

urlpatterns = [
    path("tournaments/", listing.tournament_list, name="tournaments"),
    path("tournaments/new/<str:game>/", listing.new_tournament, name="new_tournament"),
    path("tournaments/new/<str:game>/check", listing.check_tournament, name="check_tournament"),
    path("tournaments/<str:code>", pages.tournament_page, name="tournament"),
    path("tournaments/<str:code>/", include(_pages)),
    path("", include("tournaments.api_urls")),
]
