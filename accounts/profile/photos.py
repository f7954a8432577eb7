"""Convert an uploaded photo to a square picture with no metadata, and store an avatar."""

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

MAX_CONCURRENT_DECODES = 2
"""For each worker. A decode occupies one of the few threads that serve pages."""
_TIMEOUT = 20
# -P keeps the script's folder off sys.path, where its files could shadow other modules.
_COMMAND = [sys.executable, "-P", str(Path(__file__).with_name("thumbnail.py"))]

_decode_slots = threading.BoundedSemaphore(MAX_CONCURRENT_DECODES)


def get_size_limit_message() -> str:
    limit = f"{settings.TEAHOUSE_AVATAR_BYTES / 2**20:.3g}"
    return _("A picture may have at most %(limit)s MiB.") % {"limit": limit}


def convert_to_avatar(user: User, upload: IO[bytes]) -> bytes:
    """Return the upload as a small WebP, or raise ValidationError with the reason."""
    if not _decode_slots.acquire(blocking=False):
        message = _("Only %(limit)d photos can be taken in at once. Try again in a moment.")
        raise ValidationError(message % {"limit": MAX_CONCURRENT_DECODES})
    try:
        limit = settings.TEAHOUSE_PHOTOS_PER_HOUR
        if not Throttle(f"photos:{user.pk}", limit, timedelta(hours=1)).try_consume():
            message = _("You may upload at most %(limit)d photos an hour. Try again later.")
            raise ValidationError(message % {"limit": limit})
        return convert_picture(upload, "avatar")
    finally:
        _decode_slots.release()


def save_photo(user: User, picture: bytes) -> str:
    """Replace the user's photo, and return its key. Each key is new, so it can be cached."""
    Photo.objects.filter(user=user).delete()
    key = PHOTO_PREFIX + secrets.token_hex(7)
    Photo.objects.create(key=key, user=user, picture=picture)
    return key


def convert_picture(upload: IO[bytes], kind: str) -> bytes:
    """Return the upload as an "avatar", "logo" or "icon", or raise ValidationError."""
    command = [*_COMMAND, kind]
    upload.seek(0)
    with tempfile.TemporaryFile() as file:
        shutil.copyfileobj(upload, file)
        file.seek(0)
        try:
            result = subprocess.run(command, stdin=file, capture_output=True, timeout=_TIMEOUT)
        except subprocess.TimeoutExpired:
            raise ValidationError(_("That picture takes too long to read.")) from None
    if result.returncode == 0:
        return result.stdout
    match result.stdout.split():
        case [b"side", limit]:
            message = _("A picture may be at most %(limit)d pixels wide or high.")
            raise ValidationError(message % {"limit": int(limit)})
        case [b"pixels", limit]:
            message = _("A picture may have at most %(limit)d million pixels.")
            raise ValidationError(message % {"limit": int(limit) // 10**6})
    raise ValidationError(_("That file cannot be read as a JPEG, PNG, WebP or GIF."))
