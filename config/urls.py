from django.contrib import admin
from django.urls import include, path, re_path
from django.utils.translation import gettext_lazy as _
from django.views.generic import RedirectView
from django.views.i18n import JavaScriptCatalog

from accounts.api.endpoints import endpoint, route_not_found
from accounts.login.views import admin_login
from config.manifest import manifest
from config.protocol_schema import schema_view

admin.site.login = admin_login  # type: ignore[assignment]
admin.site.site_header = admin.site.site_title = _("Teahouse")

handler400 = "config.http.errors.bad_request"
handler500 = "config.http.errors.server_error"

urlpatterns = [
    path("", include("lobby.urls")),
    path("api/schema", endpoint(get=schema_view)),
    path("", include("game.web.urls")),
    path("", include("game.web.replays.urls")),
    path("", include("accounts.urls")),
    path("", include("accounts.profile.urls")),
    path("", include("accounts.bots.urls")),
    path("admin/", admin.site.urls),
    path("messages.js", JavaScriptCatalog.as_view(packages=["game"]), name="messages"),
    path("manifest.json", manifest, name="manifest"),
    path("favicon.ico", RedirectView.as_view(url="/static/img/avatars/teapot.svg")),
    re_path("^api/", route_not_found),
]
