"""Turning an upload into a small square picture that holds nothing but pixels, and storing it."""

import secrets
import shutil
import subprocess
import sys
import tempfile
import threading
from datetime import timedelta
from pathlib import Path
from typing import IO

from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from accounts.avatars import PHOTO_PREFIX
from accounts.models import Photo, User
from accounts.throttle import Throttle

MAX_AT_ONCE = 2
"""For each worker. Each holds one of the few threads that serve pages."""
_TIMEOUT_SECONDS = 20
# -P keeps the program's neighbours, such as `forms.py`, from shadowing other modules.
_COMMAND = [sys.executable, "-P", str(Path(__file__).with_name("thumbnail.py"))]

_decoders = threading.BoundedSemaphore(MAX_AT_ONCE)


def get_size_limit_message() -> str:
    limit = f"{settings.TEAHOUSE_AVATAR_BYTES / 2**20:.3g}"
    return _("A picture may have at most %(limit)s MiB.") % {"limit": limit}


def reencode(user: User, upload: IO[bytes]) -> bytes:
    """Return the user's upload as an avatar. Raises ValidationError, which names any limit."""
    if not _decoders.acquire(blocking=False):
        message = _("Only %(limit)d photos can be taken in at once. Try again in a moment.")
        raise ValidationError(message % {"limit": MAX_AT_ONCE})
    try:
        most = settings.TEAHOUSE_PHOTOS_PER_HOUR
        if not Throttle(f"photos:{user.pk}", most, timedelta(hours=1)).try_consume():
            message = _("You may upload at most %(limit)d photos an hour. Try again later.")
            raise ValidationError(message % {"limit": most})
        return _make_thumbnail(upload)
    finally:
        _decoders.release()


def store(user: User, picture: bytes) -> str:
    """Return the new avatar. Each upload has its own address, which can be cached for ever."""
    Photo.objects.filter(user=user).delete()
    key = PHOTO_PREFIX + secrets.token_hex(7)
    Photo.objects.create(key=key, user=user, picture=picture)
    return key


def _make_thumbnail(upload: IO[bytes]) -> bytes:
    with tempfile.TemporaryFile() as file:
        shutil.copyfileobj(upload, file)
        file.seek(0)
        try:
            done = subprocess.run(
                _COMMAND, stdin=file, capture_output=True, timeout=_TIMEOUT_SECONDS
            )
        except subprocess.TimeoutExpired:
            raise ValidationError(_("That picture takes too long to read.")) from None
    if done.returncode == 0:
        return done.stdout
    match done.stdout.split():
        case [b"side", limit]:
            message = _("A picture may be at most %(limit)d pixels wide or high.")
            raise ValidationError(message % {"limit": int(limit)})
        case [b"pixels", limit]:
            message = _("A picture may have at most %(limit)d million pixels.")
            raise ValidationError(message % {"limit": int(limit) // 10**6})
    raise ValidationError(_("That file cannot be read as a JPEG, PNG, WebP or GIF."))
