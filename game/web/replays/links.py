"""The address of an uploaded game's replay. It holds the whole game, so that nothing is stored."""

from collections.abc import Sequence

import msgspec
from django.core import signing
from django.utils.translation import gettext as _

from accounts.exceptions import Denied
from game.web.replays.replay import Replay, build_replay

_SALT = "game.replays.links"


def pack(script: Replay, names: Sequence[str]) -> str:
    record = {**script.as_record(), "ending": msgspec.to_builtins(script.ending)}
    return signing.Signer(salt=_SALT).sign_object([record, names], compress=True)


def unpack(packed: str) -> tuple[Replay, list[str]]:
    """Raises Denied. The signature is checked first, so no stranger's data is ever inflated."""
    try:
        record, names = signing.Signer(salt=_SALT).unsign_object(packed)
    except signing.BadSignature:
        message = _("This link is incomplete, or is another site's. Open the record again.")
        raise Denied("bad_link", message) from None
    return build_replay(record), names
