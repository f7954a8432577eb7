from django.urls import path

from accounts.api.helpers import endpoint
from tournaments import api

urlpatterns = [
    path("api/tournaments", endpoint(get=api.list_tournaments, post=api.create_tournament)),
    path("api/tournaments/<str:code>", endpoint(get=api.get_tournament)),
    path("api/tournaments/<str:code>/players", endpoint(post=api.enter)),
    path("api/tournaments/<str:code>/players/<path:name>", endpoint(delete=api.withdraw)),
    path("api/tournaments/<str:code>/rounds", endpoint(post=api.start_round)),
]
