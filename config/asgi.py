import os

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
django.setup(set_prefix=False)

# These import models, so Django must be set up first.
from config.http.handler import Pages  # noqa: E402
from config.http.proxies import trust_proxies  # noqa: E402
from config.routing import route  # noqa: E402

application = trust_proxies(route(Pages()))
