from django.http import HttpRequest, HttpResponse

from accounts.endpoints import answer, page_of
from lobby.listing import describe, public_tables


def tables(request: HttpRequest) -> HttpResponse:
    rows, following = page_of(request, public_tables())
    return answer({"tables": [describe(row) for row in rows], "next": following})
