from django.http import HttpRequest, HttpResponse

from accounts.api.endpoints import json_response, paginate
from lobby.listing import TablesPage, describe, public_tables


def tables(request: HttpRequest) -> HttpResponse:
    rows, following = paginate(request, public_tables())
    return json_response(TablesPage(tables=[describe(row) for row in rows], next=following))
