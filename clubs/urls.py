from django.urls import include, path

from accounts.api.helpers import endpoint
from clubs.web import actions, api, pages

_pages = [
    path("", pages.club_page),
    path("television", pages.television_page, name="club_television"),
    path("tables", pages.tables_page, name="club_tables"),
    path("members", pages.members_page, name="club_members"),
    path("history", pages.history_page, name="club_history"),
    path("nights/<int:night_id>", pages.night_page, name="club_night"),
    path("tournaments/new/<str:game>/", pages.new_tournament, name="club_new_tournament"),
    path("tournaments/<int:tournament_id>/last", actions.stop_repeating, name="club_stop_weekly"),
    path("open-table", actions.open_table, name="club_open_table"),
    path("end-night", actions.end_night, name="club_end_night"),
    path("rename", actions.rename, name="club_rename"),
    path("members/<int:member_id>", actions.set_role, name="club_set_role"),
    path("leave", actions.leave, name="club_leave"),
    path("chat", endpoint(post=api.post_chat_line)),
    path("chat/<int:line>", endpoint(post=api.report_chat_line, delete=api.delete_chat_line)),
]

urlpatterns = [
    path("clubs/", pages.club_list, name="clubs"),
    path("clubs/<str:code>", pages.club_page, name="club"),
    path("clubs/<str:code>/", include(_pages)),
    path("api/clubs", endpoint(post=api.create_club)),
    path("api/clubs/<str:code>", endpoint(get=api.get_club)),
    path("api/clubs/<str:code>/members", endpoint(post=api.join)),
]
