"""Reading and validating the environment variables from which `settings` is built."""

import math
import os
import secrets
import sys
import tempfile
from dataclasses import dataclass, field
from email.utils import parseaddr
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import unquote, urlsplit
from zoneinfo import ZoneInfo

import dj_database_url
import tzlocal

Number = TypeVar("Number", int, float)

_PACKAGE_DIR = Path(__file__).resolve().parent
IS_INSTALLED = (_PACKAGE_DIR / "bundled").is_dir()
"""True in an installed package, and false in a checkout."""
ASSETS_DIR = _PACKAGE_DIR / "bundled" if IS_INSTALLED else _PACKAGE_DIR.parent
"""Holds `templates`, `static` and `locale`."""

_DEFAULT_MAIL_PORTS = {"smtp": 25, "smtp+tls": 587, "smtps": 465}
_LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "::1")
_SOCIAL_PROVIDERS = {"qq": "QQ", "weixin": "WECHAT", "weibo": "WEIBO", "github": "GITHUB"}
"""Maps allauth's id of each provider to its name in the variables."""


class SetupError(Exception):
    """A problem that the host must fix. It is printed as one line, without a traceback."""


def get_number(name: str, default: Number) -> Number:
    try:
        value = type(default)(os.environ.get(name) or default)
        if 0 <= value < math.inf:
            return value
    except ValueError:
        pass
    kind = "a whole number" if isinstance(default, int) else "a number"
    raise SetupError(f"{name} must be {kind}, 0 or more.")


def get_rate_limit(name: str, default: int) -> int:
    """Return the limit, or in effect none if TEAHOUSE_RATE_LIMITS is off."""
    return get_number(name, default) if is_enabled("TEAHOUSE_RATE_LIMITS") else sys.maxsize


def is_enabled(name: str) -> bool:
    """Return True unless the variable is `off`."""
    return os.environ.get(name, "").lower() != "off"


def get_choice(name: str, default: str, *others: str) -> str:
    if (value := os.environ.get(name, "").lower() or default) not in (default, *others):
        raise SetupError(f"{name} must be {' or '.join(sorted({default, *others}))}.")
    return value


def get_list(name: str) -> list[str]:
    return os.environ.get(name, "").replace(",", " ").split()


def get_or_create_data_dir() -> Path:
    default = Path.home() / ".teahouse" if IS_INSTALLED else ASSETS_DIR / "data"
    data_dir = Path(os.environ.get("TEAHOUSE_DATA") or default).expanduser().resolve()
    try:
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SetupError(f"Cannot use the data folder {data_dir}: {error.strerror}.") from None
    return data_dir


def get_or_create_secret_key(data_dir: Path) -> str:
    if key := os.environ.get("TEAHOUSE_SECRET_KEY"):
        return key
    path = data_dir / "secret_key"
    try:
        if not path.exists():
            _write_if_missing(path, secrets.token_urlsafe(50))
        if key := path.read_text().strip():
            return key
    except OSError as error:
        raise SetupError(f"Cannot keep the secret key in {path}: {error.strerror}.") from None
    raise SetupError(f"The secret key in {path} is empty. Delete that file to get a new one.")


def _write_if_missing(path: Path, text: str) -> None:
    """Create the file atomically. Of several servers that start together, the first wins."""
    with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as temporary:
        temporary.write(text)
    try:
        os.link(temporary.name, path)
    except FileExistsError:
        pass
    except OSError:  # A file system without links, such as a memory stick's.
        Path(temporary.name).replace(path)
    Path(temporary.name).unlink(missing_ok=True)


def get_database_settings(data_dir: Path) -> dict[str, Any]:
    config: dict[str, Any] = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": str(data_dir / "teahouse.sqlite3"),
    }
    if url := os.environ.get("DATABASE_URL"):
        try:
            config = dict(dj_database_url.parse(url, conn_health_checks=True))
        except ValueError:
            config = {}
    options: dict[str, Any]
    match config.get("ENGINE"):
        case "django.db.backends.sqlite3":
            # Without fullfsync, macOS leaves a commit in the drive's cache.
            pragmas = "PRAGMA fullfsync=ON; PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL"
            options = {"init_command": pragmas, "transaction_mode": "IMMEDIATE", "timeout": 10}
        case "django.db.backends.postgresql":
            # By default the pool backs off for minutes, and would be slow to reconnect.
            pool = {"min_size": 2, "max_size": 16, "timeout": 2, "reconnect_timeout": 3}
            options = {"pool": pool, "connect_timeout": 5}
        case _:
            raise SetupError("DATABASE_URL must look like postgres://user:password@host/name.")
    return {**config, "OPTIONS": {**options, **config.get("OPTIONS", {})}}


def get_time_zone() -> str:
    """Return TEAHOUSE_TIME_ZONE, or else this machine's zone, or else UTC."""
    if name := os.environ.get("TEAHOUSE_TIME_ZONE"):
        return validate_time_zone(name, "TEAHOUSE_TIME_ZONE")
    try:
        return ZoneInfo(tzlocal.get_localzone_name() or "UTC").key
    except (LookupError, ValueError, OSError):
        return "UTC"


def validate_time_zone(name: str, source: str) -> str:
    """Return the zone's name, or raise a SetupError that names `source`."""
    try:
        return ZoneInfo(name).key
    except (KeyError, ValueError, OSError):
        raise SetupError(f"{source} must be a name such as Asia/Shanghai.") from None


@dataclass(frozen=True, slots=True)
class MailServer:
    scheme: str = "smtp"
    host: str = ""
    port: int = 0
    user: str = ""
    password: str = field(default="", repr=False)
    sender: str = ""


def get_mail_server() -> MailServer:
    """Parse TEAHOUSE_EMAIL_URL. Without that variable, the result's `host` is empty."""
    if not (url := os.environ.get("TEAHOUSE_EMAIL_URL")):
        return MailServer()
    try:
        parts = urlsplit(url)
        host, port = parts.hostname, parts.port or _DEFAULT_MAIL_PORTS.get(parts.scheme)
    except ValueError:
        host = port = None
    if not host or not port or parts.scheme not in _DEFAULT_MAIL_PORTS:
        raise SetupError(
            "TEAHOUSE_EMAIL_URL must look like smtps://user:password@host, "
            "or start with smtp+tls:// or smtp://."
        )
    sender = os.environ.get("TEAHOUSE_EMAIL_FROM", "")
    if "@" not in parseaddr(sender)[1]:
        raise SetupError("Mail needs TEAHOUSE_EMAIL_FROM, the address that it comes from.")
    if not os.environ.get("TEAHOUSE_URL", "").startswith(("http://", "https://")):
        raise SetupError("Mail needs TEAHOUSE_URL, such as https://tea.example.org, for its links.")
    user, password = unquote(parts.username or ""), unquote(parts.password or "")
    if password and parts.scheme == "smtp" and host not in _LOOPBACK_HOSTS:
        raise SetupError(
            "TEAHOUSE_EMAIL_URL would send its password unencrypted. "
            "Start it with smtps:// or smtp+tls://."
        )
    return MailServer(parts.scheme, host, port, user, password, sender)


def get_social_providers() -> dict[str, Any]:
    """Return allauth's settings for each login provider whose id and secret are set."""
    configured = {}
    for provider, name in _SOCIAL_PROVIDERS.items():
        variables = f"TEAHOUSE_{name}_ID", f"TEAHOUSE_{name}_SECRET"
        client_id, secret = (os.environ.get(variable, "").strip() for variable in variables)
        if client_id and secret:
            configured[provider] = {"APP": {"client_id": client_id, "secret": secret}}
        elif client_id or secret:
            raise SetupError("Set both {} and {}, or neither.".format(*variables))
    return configured


def get_trusted_proxies() -> list[IPv4Network | IPv6Network]:
    try:
        return [ip_network(network, strict=False) for network in get_list("TEAHOUSE_PROXIES")]
    except ValueError:
        raise SetupError(
            "TEAHOUSE_PROXIES must list addresses or networks, such as 127.0.0.1,10.0.0.0/8."
        ) from None
