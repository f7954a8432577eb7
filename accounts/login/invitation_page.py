"""The page that asks for the site's invitation code, and then carries on where the visitor was."""

from contextlib import suppress
from urllib.parse import quote, urlencode

from django.core import signing
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache

from accounts import invitations
from accounts.exceptions import Denied

_SALT = "invitation form"
_MAX_FORM_LENGTH = 3000
"""Proxies refuse much longer URLs."""

Fields = list[tuple[str, str]]


def build_invitation_path(code: str) -> str:
    """Return the path that lets its holder in. A fragment reaches no log and no link preview."""
    return f"{reverse('invitation')}#{quote(code, safe='')}"


def ask_for_invitation(request: HttpRequest) -> HttpResponse:
    """Redirect to the invitation page, which repeats this request once it has the code."""
    if request.method != "POST" or any("password" in name for name in request.POST):
        return redirect_to_invitation(request.get_full_path())
    fields = [(name, value) for name, values in request.POST.lists() for value in values]
    kept = [field for field in fields if field[0] != "csrfmiddlewaretoken"]
    return redirect_to_invitation(request.get_full_path(), kept)


def redirect_to_invitation(path: str, fields: Fields | None = None) -> HttpResponse:
    """Redirect to the invitation page, which then opens `path`, or posts `fields` to it."""
    query = {"next": path}
    if fields is not None:
        # Signed, or a link could make the visitor post any form on the site.
        form = signing.dumps([path, fields], salt=_SALT, compress=True)
        query = {"form": form} if len(form) <= _MAX_FORM_LENGTH else {"next": "/"}
    return redirect(f"{reverse('invitation')}?{urlencode(query)}")


@never_cache
def invitation_page(request: HttpRequest) -> HttpResponse:
    path, fields = _get_destination(request)
    problem = None
    if request.method == "POST":
        try:
            invitations.accept_invitation_code(request, request.POST.get("invitation_code", ""))
        except Denied as error:
            problem = error
        else:
            # With 307 the browser posts the page's hidden fields to the path.
            response = HttpResponseRedirect(path, status=303 if fields is None else 307)
            invitations.remember_invitation(request, response)
            return response
    elif invitations.is_invited(request) or (request.user.is_authenticated and not request.GET):
        # The empty fragment replaces the code's, which the browser would keep in its address bar.
        return HttpResponseRedirect(path if fields is None and request.GET else "/#")
    context = {
        "carried_fields": fields,
        "error": problem and problem.message,
        # A form's own address may take no GET, but a table's does.
        "after_login": path if fields is None or path.startswith("/t/") else "/",
    }
    status = problem.status if problem else 200
    return render(request, "account/invitation.html", context, status=status)


def _get_destination(request: HttpRequest) -> tuple[str, Fields | None]:
    with suppress(signing.BadSignature):
        path, fields = signing.loads(request.GET.get("form", ""), salt=_SALT)
        return path, fields
    path = request.GET.get("next", "")
    is_safe = path.isprintable() and url_has_allowed_host_and_scheme(path, None)
    return (path if is_safe else "/"), None
