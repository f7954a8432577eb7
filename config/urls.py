from django.contrib import admin
from django.http import HttpRequest, JsonResponse
from django.shortcuts import redirect
from django.templatetags.static import static
from django.urls import include, path, re_path
from django.utils.functional import lazy
from django.utils.translation import get_language
from django.views.decorators.cache import cache_control

from accounts.api.helpers import endpoint, route_not_found
from accounts.branding import get_branding
from accounts.login.views import admin_login
from config.protocol_schema import schema_view

admin.site.login = admin_login  # type: ignore[assignment]
admin.site.site_header = admin.site.site_title = lazy(lambda: get_branding().name, str)()

handler400 = "config.http.errors.bad_request"
handler500 = "config.http.errors.server_error"


@cache_control(private=True, max_age=86_400)  # Chrome would ask for it with every page.
def manifest_view(request: HttpRequest) -> JsonResponse:
    """Return the web app manifest, with which a phone puts the site on its home screen."""
    branding = get_branding()
    sources = {512: branding.icon_url}
    if not branding.logo_key:
        sources = {192: static("img/icons/192.png"), **sources}
    icons = [
        {"src": source, "sizes": f"{size}x{size}", "purpose": purpose}
        for size, source in sources.items()
        for purpose in ("any", "maskable")
    ]
    manifest = {
        "name": branding.name,
        "lang": get_language(),
        "start_url": "/",
        "display": "standalone",
        "theme_color": "#4a2e1b",
        "background_color": "#f4ecda",
        "icons": icons,
    }
    return JsonResponse(manifest, content_type="application/manifest+json")


urlpatterns = [
    path("", include("lobby.urls")),
    path("", include("clubs.urls")),
    path("", include("friends.urls")),
    path("", include("review.urls")),
    path("", include("review.puzzles.urls")),
    path("", include("tournaments.urls")),
    path("api/schema", endpoint(get=schema_view)),
    path("", include("game.web.urls")),
    path("", include("game.web.replays.urls")),
    path("", include("accounts.urls")),
    path("admin/", admin.site.urls),
    path("manifest.json", manifest_view, name="manifest"),
    path("favicon.ico", lambda _request: redirect(get_branding().logo_url)),
    re_path("^api/", route_not_found),
]
