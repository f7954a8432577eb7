from django.urls import path

from accounts.endpoints import endpoint
from game import api, views

urlpatterns = [
    path("t/<str:code>", views.table_page, name="table"),
    path("rules/<str:game>/", views.rules_page, name="rules"),
    path("api/matches/<str:match_id>", endpoint(get=api.match_record)),
]
