"""Serving static files from memory, compressed, under URLs that browsers may keep for a year."""

import gzip
import re
from collections.abc import Awaitable, Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from asgiref.sync import markcoroutinefunction, sync_to_async
from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseNotFound
from django.utils import translation
from django.views.i18n import JavaScriptCatalog
from servestatic.media_types import MediaTypes

from config import static_files

_VERSIONED_PATH = re.compile(r"/static/(?P<version>[0-9a-f]{12})/(?P<name>.+)")
_JOINED_NAME = re.compile(r"css/(?P<stems>[\w+-]+)\.css")
_MEDIA_TYPES = MediaTypes(extra_types={".js": "text/javascript"})


class CachedFile(NamedTuple):
    content: bytes
    gzipped: bytes

    @classmethod
    def compress(cls, content: bytes) -> "CachedFile":
        return cls(content, gzip.compress(content, mtime=0))


def get_catalogue_name(language: str) -> str:
    return f"js/messages/{language}.js"


def get_joined_name(stems: Iterable[str]) -> str:
    """Return the name of one style sheet that holds several, such as `css/base+table.css`."""
    return f"css/{'+'.join(dict.fromkeys(stems))}.css"


class StaticCacheMiddleware:
    """Answer for the files of this version. Pass others on under their names without a version."""

    def __init__(self, get_response: Callable[[HttpRequest], Awaitable[HttpResponseBase]]) -> None:
        markcoroutinefunction(self)
        self._get_response = get_response
        contents = static_files.read_files() | {
            get_catalogue_name(code): _render_catalogue(code) for code, _ in settings.LANGUAGES
        }
        self._files = {name: CachedFile.compress(content) for name, content in contents.items()}

    async def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if found := _VERSIONED_PATH.fullmatch(request.path_info):
            name = found["name"]
            is_current = found["version"] == settings.STATIC_VERSION
            is_read = request.method in ("GET", "HEAD")
            if is_current and is_read and (file := await self._find_file(name)):
                return _build_response(request, name, file)
            # Code of two versions must not mix in a page. A picture of any version will do.
            if name.startswith(("js/", "css/")):
                headers = {"Cache-Control": "no-store", "Content-Length": "0"}
                return HttpResponseNotFound(headers=headers)
            request.path_info = f"/static/{name}"
        return await self._get_response(request)

    async def _find_file(self, name: str) -> CachedFile | None:
        if file := self._files.get(name):
            return file
        # Anyone can ask for a new combination, and compressing it would hold up every table.
        return await sync_to_async(_join_sheets, thread_sensitive=False)(name)


def _render_catalogue(language: str) -> bytes:
    with translation.override(language):
        return JavaScriptCatalog(packages=["game"]).get(HttpRequest()).content


@lru_cache(maxsize=64)
def _join_sheets(name: str) -> CachedFile | None:
    files = static_files.read_files()
    found = _JOINED_NAME.fullmatch(name)
    parts = (
        [f"css/{stem}.css" for stem in dict.fromkeys(found["stems"].split("+"))] if found else []
    )
    if not parts or any(part not in files for part in parts):
        return None
    return CachedFile.compress(b"\n".join(files[part] for part in parts))


def _build_response(request: HttpRequest, name: str, file: CachedFile) -> HttpResponse:
    headers = {"Cache-Control": "max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    content = file.content
    if "gzip" in request.headers.get("Accept-Encoding", "") and len(file.gzipped) < len(content):
        content, headers["Content-Encoding"] = file.gzipped, "gzip"
    headers["Content-Length"] = str(len(content))
    media_type = _MEDIA_TYPES.get_type(name)
    if media_type.startswith("text/"):
        media_type += "; charset=utf-8"
    return HttpResponse(b"" if request.method == "HEAD" else content, media_type, headers=headers)
