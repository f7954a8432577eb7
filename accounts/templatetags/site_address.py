"""The address and QR code on the admin's front page, with which the host invites people."""

from dataclasses import dataclass
from urllib.parse import urlsplit

import segno
from django import template
from django.conf import settings
from django.http import HttpRequest

from accounts.invitations import get_invitation_code
from accounts.login.invitation_page import build_invitation_path

register = template.Library()


@dataclass(frozen=True, slots=True)
class SiteAddress:
    url: str
    needs_code: bool
    code: str
    """The invitation code, if this admin may see it."""

    @property
    def link(self) -> str:
        return self.url + (build_invitation_path(self.code) if self.code else "/")

    @property
    def qr_code(self) -> str:
        """The link as a PNG in a data URL, large enough to print."""
        return str(segno.make_qr(self.link).png_data_uri(scale=20, border=3))

    @property
    def is_local(self) -> bool:
        return urlsplit(self.url).hostname in ("127.0.0.1", "localhost", "::1")


@register.simple_tag
def site_address(request: HttpRequest) -> SiteAddress:
    url = settings.TEAHOUSE_URL or request.build_absolute_uri("/").rstrip("/")
    code, user = get_invitation_code(), request.user
    may_see = any(user.has_perm(f"accounts.{verb}_siteprofile") for verb in ("view", "change"))
    return SiteAddress(url, bool(code), code if may_see else "")
