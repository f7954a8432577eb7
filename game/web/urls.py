from django.urls import path

from accounts.api.helpers import endpoint
from game.web import api, downloads, lessons, uploads, views

urlpatterns = [
    path("t/<str:code>", views.table_page, name="table"),
    path("rules/<str:game>/", views.rules_page, name="rules"),
    path("learn/<str:game>/", lessons.lesson_page, name="lesson"),
    path("learn/<str:game>/<int:step>/check", lessons.check_selection),
    path("matches/<str:match_id>/download", downloads.download_match, name="download_match"),
    path("records/", uploads.upload_page, name="upload_records"),
    path("records/mine", downloads.download_my_matches, name="download_my_matches"),
    path("api/tables/<str:code>/reports", endpoint(post=api.create_chat_report)),
    path("api/tables/<str:code>/rating", endpoint(get=api.get_table_rating)),
    path("api/matches/<str:match_id>", endpoint(get=api.get_match_record)),
    path("api/matches/<str:match_id>/results", endpoint(get=api.get_match_results)),
]
