"""`/api/tables`: list the public tables, or open a new one."""

from typing import TypedDict

from django.http import HttpRequest, HttpResponse

from accounts.api.helpers import get_api_user, json_response, paginate, parse_body
from game.schemas import TableRequest
from lobby.listing import TablesPage, get_public_tables, serialize_table
from lobby.new_tables import open_table


class NewTable(TypedDict):
    code: str


def list_tables(request: HttpRequest) -> HttpResponse:
    tables, next_url = paginate(request, get_public_tables())
    return json_response(TablesPage(tables=list(map(serialize_table, tables)), next=next_url))


def create_table(request: HttpRequest) -> HttpResponse:
    table = open_table(request, get_api_user(request), parse_body(request, TableRequest))
    return json_response(NewTable(code=table.code), 201)
