"""The page that asks for the site's invitation code, and then carries on where the visitor was."""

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

Form = tuple[str, list[tuple[str, str]]]
"""A path, and the fields to post to it."""


def build_invitation_path(code: str) -> str:
    """Return the path that lets its holder in. A fragment reaches no log and no link preview."""
    return f"{reverse('invitation')}#{quote(code, safe='')}"


def ask_for_invitation(request: HttpRequest) -> HttpResponse:
    """Redirect to the invitation page, which repeats this request once it has the code."""
    path = request.get_full_path()
    if request.method != "POST" or any("password" in name for name in request.POST):
        return redirect_to_invitation(path)
    fields = [(name, value) for name, values in request.POST.lists() for value in values]
    kept = [field for field in fields if field[0] != "csrfmiddlewaretoken"]
    origin, referer = request.build_absolute_uri("/"), request.headers.get("Referer", "")
    page = referer[len(origin) - 1 :] if referer.startswith(origin) else "/"
    return redirect_to_invitation(page, (path, kept))


def redirect_to_invitation(page: str, form: Form | None = None) -> HttpResponse:
    """Redirect to the invitation page, which then posts `form`, or else opens `page`."""
    query = {"next": page}
    # Signed, or a link could make the visitor post any form on the site.
    if form and len(signed := signing.dumps(form, salt=_SALT, compress=True)) <= _MAX_FORM_LENGTH:
        query["form"] = signed
    return redirect(f"{reverse('invitation')}?{urlencode(query)}")


@never_cache
def invitation_page(request: HttpRequest) -> HttpResponse:
    page, problem = _get_next_page(request), None
    path, fields = _get_form(request) or (page, None)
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
        "login_query": _get_login_query(page),
    }
    status = problem.status if problem else 200
    return render(request, "account/invitation.html", context, status=status)


def _get_next_page(request: HttpRequest) -> str:
    page = request.GET.get("next", "")
    return page if page.isprintable() and url_has_allowed_host_and_scheme(page, None) else "/"


def _get_form(request: HttpRequest) -> Form | None:
    # Any newcomer can have a form signed, so a link must not post one as someone's account.
    if request.user.is_authenticated:
        return None
    try:
        path, fields = signing.loads(request.GET.get("form", ""), salt=_SALT)
    except signing.BadSignature:
        return None
    return path, fields


def _get_login_query(page: str) -> str:
    """Return the query that leads from the login to the page, or to where a sign-up would lead."""
    path, _separator, query = page.partition("?")
    return query if path == reverse("account_signup") else urlencode({"next": page})
