"""What the host reads on starting."""

import io
import logging
import sys

import segno
from django.conf import settings

from config.environment import IS_INSTALLED, words

logger = logging.getLogger(__name__)

_DARK, _LIGHT = "\033[40m  ", "\033[107m  "


def say(line: str) -> None:
    if settings.TEAHOUSE_LOG_FORMAT == "json":
        logger.info(line)
    else:
        print(line, file=sys.stderr)


def greet(address: str, port: int, lan: bool) -> None:
    from accounts.models import User

    if not User.objects.filter(is_superuser=True).exists():
        say(f"To make an admin: {'teahouse' if IS_INSTALLED else 'python3 run.py'} createsuperuser")
    if settings.TEAHOUSE_HTTPS and address != "127.0.0.1" and not words("TEAHOUSE_PROXIES"):
        say("If your HTTPS proxy is on another machine, name it in TEAHOUSE_PROXIES.")
    if settings.TEAHOUSE_LOG_FORMAT == "json":
        say(f"Teahouse is open on port {port}")
        return
    if lan:
        if not settings.TEAHOUSE_URL:
            say("This computer seems to be on no network, so only it can reach this address.")
        link = (settings.TEAHOUSE_URL or f"http://127.0.0.1:{port}") + "/"
        print(f"{_qr_code(link)}On a phone on this network, scan the code or open {link}")
    host = "127.0.0.1" if address == "0.0.0.0" else address
    print(f"Teahouse is open at http://{host}:{port}/ (Ctrl-C closes it)")


def _qr_code(link: str) -> str:
    code = segno.make_qr(link)
    if sys.platform == "win32":
        import colorama

        colorama.just_fix_windows_console()
    elif sys.stdout.encoding.lower().startswith("utf"):
        code.terminal(drawing := io.StringIO(), border=2, compact=True)
        return drawing.getvalue()
    # Coloured spaces, as a Chinese Windows console draws a block twice as wide as a space.
    # With a wider border, the code and the two lines under it would not fit its 30 rows.
    rows = code.matrix_iter(border=1)
    return "".join("".join(_DARK if dark else _LIGHT for dark in row) + "\033[0m\n" for row in rows)
