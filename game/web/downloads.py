"""Download the record of one match, or of all a player's matches."""

from collections.abc import AsyncIterator

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.authentication import get_logged_in_user
from accounts.models import User
from game.localization import to_denied
from game.records.export import get_export_format, to_json_line
from game.records.format import ExportHeader
from game.rules.refusal import Refusal
from game.selectors import get_finished_match, get_match_players

MATCHES_PER_QUERY = 200


@require_safe
@never_cache
def download_match(request: HttpRequest, match_id: str) -> HttpResponse:
    match, extension = get_finished_match(match_id), request.GET.get("format", "json").lower()
    day = timezone.localdate(match.started_at)
    players, _seat = get_match_players(match)
    names = tuple(
        player.nickname or (_("Second player") if player.companion else player.name)
        for player in players
    )
    try:
        file_format = get_export_format(extension, match.game)
        text = file_format.write(match.record or {}, ExportHeader(names, day))
    except Refusal as refusal:
        raise to_denied(refusal) from None
    headers = _attachment_headers(f"{match.game}-{day}-{match.pk.hex[:8]}.{extension}")
    return HttpResponse(text, content_type=file_format.content_type, headers=headers)


@require_safe
@login_required
@never_cache
def download_my_matches(request: HttpRequest) -> StreamingHttpResponse:
    return StreamingHttpResponse(
        _stream_records(get_logged_in_user(request)),
        content_type="application/x-ndjson",
        headers=_attachment_headers(f"teahouse-matches-{timezone.localdate()}.jsonl"),
    )


async def _stream_records(user: User) -> AsyncIterator[bytes]:
    """Yield JSON Lines in batches. Under ASGI, Django would buffer all of a plain iterator."""
    finished = user.results.filter(match__sealed=False, match__record__isnull=False)
    rest = rows = finished.order_by("pk").values_list("pk", "match__record")
    while batch := [row async for row in rest[:MATCHES_PER_QUERY]]:
        yield "".join(to_json_line(record or {}) for _pk, record in batch).encode()
        rest = rows.filter(pk__gt=batch[-1][0])


def _attachment_headers(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}"'}
