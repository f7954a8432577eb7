from django.http import HttpRequest, HttpResponse
from msgspec import Struct

from accounts.access import issue_token
from accounts.endpoints import answer, caller, page_of, read_body
from accounts.guests import create_guest


class _NewGuest(Struct):
    name: str | None = None


def new_guest(request: HttpRequest) -> HttpResponse:
    guest = create_guest(request, read_body(request, _NewGuest).name or "")
    return answer({"token": issue_token(guest), "name": guest.username}, 201)


def me(request: HttpRequest) -> HttpResponse:
    user = caller(request)
    return answer({"name": user.username, "points": user.points, "guest": user.is_guest})


def my_ledger(request: HttpRequest) -> HttpResponse:
    rows, following = page_of(request, caller(request).ledger.all())
    entries = [
        {
            "amount": row.amount,
            "reason": row.reason,
            "match": row.match,
            "note": row.note,
            "time": row.created_at,
        }
        for row in rows
    ]
    return answer({"entries": entries, "next": following})
