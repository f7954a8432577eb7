"""The site's name, logo and welcome text, which each worker keeps in memory for its pages."""

import time
import zlib
from contextlib import suppress
from dataclasses import dataclass

from django.db import Error as DatabaseError
from django.http import Http404, HttpRequest, HttpResponse
from django.templatetags.static import static
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.models import SiteProfile

CACHE_SECONDS = 5
"""A change takes this long to reach the other workers."""


@dataclass(frozen=True, slots=True)
class Branding:
    chosen_name: str = ""
    welcome: str = ""
    logo_key: str = ""

    @property
    def name(self) -> str:
        return self.chosen_name or _("Teahouse")

    @property
    def version(self) -> str:
        """Changes with the name and the logo, for the URL of a cached file that holds them."""
        return f"{zlib.crc32(f'{self.name} {self.logo_key}'.encode()):x}"

    @property
    def logo_url(self) -> str:
        """A small square picture, for pages and the browser's tab."""
        return reverse("logo", args=[self.logo_key]) if self.logo_key else static("img/seal.svg")

    @property
    def icon_url(self) -> str:
        """An opaque PNG of 512 × 512 pixels, for home screens and link previews."""
        key = self.logo_key
        return reverse("icon", args=[key]) if key else static("img/icons/512.png")


_cached, _expires_at = Branding(), 0.0


def get_branding() -> Branding:
    """Return the branding, read again if it is old. If the database fails, the old one stays."""
    global _cached, _expires_at
    if (now := time.monotonic()) >= _expires_at:
        _expires_at = now + CACHE_SECONDS
        with suppress(DatabaseError):
            row = SiteProfile.objects.values_list("name", "welcome", "logo_key").first()
            _cached = Branding(*row or ())
    return _cached


def get_cached_branding() -> Branding:
    """Return the branding as it was last read, for pages that may not use the database."""
    return _cached


def expire_branding() -> None:
    global _expires_at
    _expires_at = 0.0


def serve_picture(request: HttpRequest, key: str, field: str, content_type: str) -> HttpResponse:
    """Serve the logo or the icon. Each upload has a new key, so that browsers may keep them."""
    row = SiteProfile.objects.exclude(logo_key="").values_list("logo_key", field).first()
    if row is None:
        raise Http404
    # Another worker's page may still name the logo that was just replaced.
    caching = "public, max-age=31536000, immutable" if key == row[0] else "no-store"
    return HttpResponse(bytes(row[1]), content_type, headers={"Cache-Control": caching})
