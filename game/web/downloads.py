"""Records to keep: one match, or all of a player's."""

from collections.abc import AsyncIterator

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.authentication import get_logged_in_user
from accounts.exceptions import Denied
from accounts.models import User
from game.records.export import get_export_format, to_json_line
from game.records.format import ExportHeader
from game.rules.refusal import Refusal
from game.translation import translate_refusal
from game.web.api import finished_match
from game.web.replays.players import get_player_names

MATCHES_PER_QUERY = 200


@require_safe
@never_cache
def download_match(request: HttpRequest, match_id: str) -> HttpResponse:
    match, extension = finished_match(match_id), request.GET.get("format", "json").lower()
    day = timezone.localdate(match.started_at)
    try:
        chosen = get_export_format(extension, match.game)
        text = chosen.write(match.record or {}, ExportHeader(get_player_names(match), day))
    except Refusal as refusal:
        raise Denied(refusal.code, translate_refusal(refusal)) from None
    name = f"{match.game}-{day}-{match.pk.hex[:8]}.{extension}"
    return HttpResponse(text, content_type=chosen.content_type, headers=_saved_as(name))


@require_safe
@login_required
@never_cache
def download_my_matches(request: HttpRequest) -> StreamingHttpResponse:
    return StreamingHttpResponse(
        _records_of(get_logged_in_user(request)),
        content_type="application/x-ndjson",
        headers=_saved_as(f"teahouse-matches-{timezone.localdate()}.jsonl"),
    )


async def _records_of(user: User) -> AsyncIterator[bytes]:
    """Under ASGI, Django would gather a plain iterator's every row before sending any."""
    finished = user.results.filter(match__sealed=False, match__record__isnull=False)
    rest = rows = finished.order_by("pk").values_list("pk", "match__record")
    while batch := [row async for row in rest[:MATCHES_PER_QUERY]]:
        yield "".join(to_json_line(record or {}) for _pk, record in batch).encode()
        rest = rows.filter(pk__gt=batch[-1][0])


def _saved_as(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}"'}
