from allauth.account.decorators import secure_admin_login
from django.contrib import admin
from django.urls import include, path, re_path
from django.utils.translation import gettext_lazy as _
from django.views.i18n import JavaScriptCatalog, set_language

from accounts.endpoints import no_such_route

# The admin's own login form would bypass allauth's limit on guessing passwords.
admin.site.login = secure_admin_login(admin.site.login)  # type: ignore[method-assign]
admin.site.site_header = admin.site.site_title = _("Teahouse")

urlpatterns = [
    path("", include("lobby.urls")),
    path("", include("game.urls")),
    path("", include("accounts.urls")),
    path("admin/", admin.site.urls),
    path("language", set_language, name="set_language"),
    path("messages.js", JavaScriptCatalog.as_view(packages=["game"]), name="messages"),
    re_path("^api/", no_such_route),
]
