"""The page that checks an uploaded file of game records. It stores none of them."""

import io
import time
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext, gettext_lazy
from django.views.decorators.cache import never_cache

from accounts.throttle import Throttle, get_client_address
from game.records.parsed_game import UnreadableFile
from game.records.parser import decode_file, read_games
from game.records.text_input import TextWindow, open_bytes, read_chunks
from game.rules.refusal import gettext_noop
from game.web.upload_report import UploadResult, describe_file_error, describe_game


class UploadForm(forms.Form):
    file = forms.FileField(label=gettext_lazy("A file"), required=False)
    text = forms.CharField(
        label=gettext_lazy("Or paste it here"),
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 4, "placeholder": "h8 i9 j10", "spellcheck": "false"}),
    )

    def read_text_chunks(self) -> Iterator[str]:
        """Return the file's text, or else the pasted text, which may be left from last time."""
        if file := self.cleaned_data["file"]:
            return decode_file(open_bytes(file.read()))
        return read_chunks(io.StringIO(self.cleaned_data["text"], newline=None))


class _TimeLimitedWindow(TextWindow):
    """Raises TimeoutError once the upload has used its CPU time. Every parser calls `move_to`."""

    def __init__(self, chunks: Iterator[str]) -> None:
        self._deadline = time.thread_time() + settings.TEAHOUSE_UPLOAD_SECONDS
        super().__init__(chunks, settings.TEAHOUSE_RECORD_BYTES)

    def move_to(self, pos: int) -> None:
        if time.thread_time() >= self._deadline:
            raise TimeoutError
        super().move_to(pos)


@never_cache
def upload_page(request: HttpRequest) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    max_games, max_bytes = settings.TEAHOUSE_UPLOAD_GAMES, settings.TEAHOUSE_BODY_BYTES
    context = {"form": form, "max_games": max_games, "max_bytes": max_bytes}
    status = 400 if form.errors else 200
    if form.is_valid():
        status, outcome = _handle_upload(request, form)
        context |= outcome
    return render(request, "game/upload.html", context, status=status)


def _handle_upload(request: HttpRequest, form: UploadForm) -> tuple[int, dict[str, Any]]:
    """Return the HTTP status and the template's context."""
    if not (form.cleaned_data["file"] or form.cleaned_data["text"].strip()):
        return 400, {"problem": gettext("Choose a file, or paste a record.")}
    limit = settings.TEAHOUSE_UPLOADS_PER_MINUTE
    throttle = Throttle(f"uploads:{get_client_address(request)}", limit, timedelta(minutes=1))
    if not throttle.try_consume():
        message = gettext("At most %(limit)d uploads a minute are allowed. Wait a minute.")
        return 429, {"problem": message % {"limit": limit}}
    try:
        verdicts, is_cut = _check_games(form.read_text_chunks())
    except UnreadableFile as error:
        return 400, {"problem": describe_file_error(error)}
    legal = sum(bool(verdict.record) for verdict in verdicts)
    return 200, {"verdicts": verdicts, "legal": legal, "is_cut": is_cut}


def _check_games(chunks: Iterator[str]) -> tuple[list[UploadResult], bool]:
    """Return a result for each game, and whether a limit left some games unchecked."""
    verdicts: list[UploadResult] = []
    try:
        for game in read_games(_TimeLimitedWindow(chunks)):
            if len(verdicts) >= settings.TEAHOUSE_UPLOAD_GAMES:
                return verdicts, True
            verdicts.append(describe_game(game))
    except TimeoutError:
        if not verdicts:
            raise UnreadableFile(None, gettext_noop("it takes too long to read here")) from None
        return verdicts, True
    return verdicts, False
