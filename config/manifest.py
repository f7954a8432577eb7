"""What a phone needs to put Teahouse on its home screen."""

from django.http import HttpRequest, JsonResponse
from django.templatetags.static import static
from django.utils.translation import get_language
from django.utils.translation import gettext as _


def manifest(request: HttpRequest) -> JsonResponse:
    icons = [
        {"src": static(f"img/icons/{size}.png"), "sizes": f"{size}x{size}", "purpose": purpose}
        for size in (192, 512)
        for purpose in ("any", "maskable")
    ]
    content = {
        "name": _("Teahouse"),
        "lang": get_language(),
        "start_url": "/",
        "display": "standalone",
        "theme_color": "#4a2e1b",
        "background_color": "#f4ecda",
        "icons": icons,
    }
    return JsonResponse(content, content_type="application/manifest+json")
