"""Links and QR codes that people pass to each other."""

from urllib.parse import urlsplit

import segno
from django.conf import settings
from django.http import HttpRequest


def build_public_url(request: HttpRequest, path: str) -> str:
    """Return an absolute URL, with the site's address in place of localhost."""
    link = request.build_absolute_uri(path)
    if settings.TEAHOUSE_URL and urlsplit(link).hostname in ("127.0.0.1", "localhost"):
        return f"{settings.TEAHOUSE_URL}{path}"
    return link


def draw_qr_code(link: str) -> str:
    """Return the link's QR code as the `src` of an image."""
    return str(segno.make_qr(link).svg_data_uri(scale=6, light="#fff"))
