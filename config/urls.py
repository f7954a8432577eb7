from django.contrib import admin
from django.http import HttpRequest, JsonResponse
from django.templatetags.static import static
from django.urls import include, path, re_path
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _
from django.views.generic import RedirectView
from django.views.i18n import JavaScriptCatalog

from accounts.api.helpers import endpoint, route_not_found
from accounts.login.views import admin_login
from config.protocol_schema import schema_view

admin.site.login = admin_login  # type: ignore[assignment]
admin.site.site_header = admin.site.site_title = _("Teahouse")

handler400 = "config.http.errors.bad_request"
handler500 = "config.http.errors.server_error"


def manifest_view(request: HttpRequest) -> JsonResponse:
    """Return the web app manifest, with which a phone puts Teahouse on its home screen."""
    icons = [
        {"src": static(f"img/icons/{size}.png"), "sizes": f"{size}x{size}", "purpose": purpose}
        for size in (192, 512)
        for purpose in ("any", "maskable")
    ]
    manifest = {
        "name": _("Teahouse"),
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
    path("api/schema", endpoint(get=schema_view)),
    path("", include("game.web.urls")),
    path("", include("game.web.replays.urls")),
    path("", include("accounts.urls")),
    path("admin/", admin.site.urls),
    path("messages.js", JavaScriptCatalog.as_view(packages=["game"]), name="messages"),
    path("manifest.json", manifest_view, name="manifest"),
    path("favicon.ico", RedirectView.as_view(url="/static/img/avatars/teapot.svg")),
    re_path("^api/", route_not_found),
]
