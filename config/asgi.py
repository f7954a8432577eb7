import os

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
django.setup(set_prefix=False)

# These import models, so Django must be set up first.
from config.http.proxies import proxy_headers_middleware  # noqa: E402
from config.routing import router  # noqa: E402

application = proxy_headers_middleware(router)
