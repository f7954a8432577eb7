"""The real settings, with a temporary data folder and none of the host's variables."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path

for name in list(os.environ):
    if name.startswith("TEAHOUSE_") or name in ("DATABASE_URL", "REDIS_URL"):
        del os.environ[name]
os.environ["TEAHOUSE_DATA"] = tempfile.mkdtemp(prefix="teahouse-tests-")
# Servers inherit this too. Each would otherwise load the engines, which few tests need.
os.environ["TEAHOUSE_SEARCH"] = "off"
# Outside the checkout, so that clones, installs and later runs reuse the compiled engines.
os.environ.setdefault("NUMBA_CACHE_DIR", str(Path.home() / ".cache/teahouse"))
# Without cached bytecode, each server takes twice as long to start.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
atexit.register(shutil.rmtree, os.environ["TEAHOUSE_DATA"], ignore_errors=True)

from config.settings import *  # noqa: E402, F403
from config.settings import DATABASES, TEAHOUSE_DATA  # noqa: E402

# A file and not memory, as the live layer uses the database from several threads.
DATABASES["default"]["TEST"] = {"NAME": str(TEAHOUSE_DATA / "test.sqlite3")}


# For this process only. The servers that tests start hash passwords as a host's do.
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
