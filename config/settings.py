"""Nothing here needs editing: hosts set variables, which `docs/hosting.md` lists."""

import hashlib
import os
from ipaddress import ip_network

from config import environment, logins
from config.environment import ASSETS, choice, is_on, number, rate_limit

TEAHOUSE_DATA = environment.data_folder()

TEAHOUSE_STARTING_POINTS = number("TEAHOUSE_STARTING_POINTS", 1000)
TEAHOUSE_LEAVING_PENALTY = number("TEAHOUSE_LEAVING_PENALTY", 20)

TEAHOUSE_COMPUTER_SECONDS = number("TEAHOUSE_COMPUTER_SECONDS", 0.8)
TEAHOUSE_SEARCH = is_on("TEAHOUSE_SEARCH")
TEAHOUSE_AWAY_SECONDS = number("TEAHOUSE_AWAY_SECONDS", 120.0)
TEAHOUSE_EMPTY_SECONDS = number("TEAHOUSE_EMPTY_SECONDS", 600.0)
TEAHOUSE_ABANDONED_SECONDS = number("TEAHOUSE_ABANDONED_SECONDS", 86_400.0)

TEAHOUSE_FRAME_BYTES = number("TEAHOUSE_FRAME_BYTES", 4096)
TEAHOUSE_BODY_BYTES = number("TEAHOUSE_BODY_BYTES", 2**20)
TEAHOUSE_AVATAR_BYTES = number("TEAHOUSE_AVATAR_BYTES", 10 * 2**20)
TEAHOUSE_RECORD_BYTES = number("TEAHOUSE_RECORD_BYTES", 2**20)
TEAHOUSE_UPLOAD_GAMES = number("TEAHOUSE_UPLOAD_GAMES", 300)
TEAHOUSE_UPLOAD_SECONDS = number("TEAHOUSE_UPLOAD_SECONDS", 2.0)
TEAHOUSE_CHAT_CHARACTERS = number("TEAHOUSE_CHAT_CHARACTERS", 200)

TEAHOUSE_CHAT_LINES = rate_limit("TEAHOUSE_CHAT_LINES", 5)
TEAHOUSE_CHAT_SECONDS = number("TEAHOUSE_CHAT_SECONDS", 10.0)
TEAHOUSE_COMMANDS_PER_SECOND = rate_limit("TEAHOUSE_COMMANDS_PER_SECOND", 30)
TEAHOUSE_SOCKETS_PER_USER = rate_limit("TEAHOUSE_SOCKETS_PER_USER", 8)
TEAHOUSE_TABLES_PER_USER = rate_limit("TEAHOUSE_TABLES_PER_USER", 5)
TEAHOUSE_TOKENS_PER_USER = rate_limit("TEAHOUSE_TOKENS_PER_USER", 10)
TEAHOUSE_BOTS_PER_USER = rate_limit("TEAHOUSE_BOTS_PER_USER", 3)
TEAHOUSE_WATCHERS_PER_TABLE = rate_limit("TEAHOUSE_WATCHERS_PER_TABLE", 200)
TEAHOUSE_ACCOUNTS_PER_HOUR = rate_limit("TEAHOUSE_ACCOUNTS_PER_HOUR", 300)
TEAHOUSE_WRONG_CODES_PER_MINUTE = rate_limit("TEAHOUSE_WRONG_CODES_PER_MINUTE", 30)
TEAHOUSE_UPLOADS_PER_MINUTE = rate_limit("TEAHOUSE_UPLOADS_PER_MINUTE", 20)
TEAHOUSE_SUGGESTIONS_PER_MINUTE = rate_limit("TEAHOUSE_SUGGESTIONS_PER_MINUTE", 20)
TEAHOUSE_PHOTOS_PER_HOUR = rate_limit("TEAHOUSE_PHOTOS_PER_HOUR", 20)
TEAHOUSE_WRONG_PASSWORDS = rate_limit("TEAHOUSE_WRONG_PASSWORDS", 5)
TEAHOUSE_RESETS_PER_HOUR = rate_limit("TEAHOUSE_RESETS_PER_HOUR", 30)
TEAHOUSE_MAILS_PER_HOUR = rate_limit("TEAHOUSE_MAILS_PER_HOUR", 3)

TEAHOUSE_URL = os.environ.get("TEAHOUSE_URL", "").rstrip("/")
_HTTPS_BY_DEFAULT = "on" if TEAHOUSE_URL.lower().startswith("https://") else "off"
TEAHOUSE_HTTPS = choice("TEAHOUSE_HTTPS", _HTTPS_BY_DEFAULT, "on", "off") == "on"
# HTTPS works only through a proxy, which is mostly on the same machine.
TEAHOUSE_PROXIES = logins.proxies() or ([ip_network("127.0.0.1")] if TEAHOUSE_HTTPS else [])
TEAHOUSE_HSTS_SECONDS = number("TEAHOUSE_HSTS_SECONDS", 30 * 86_400)
TEAHOUSE_METRICS_TOKEN = os.environ.get("TEAHOUSE_METRICS_TOKEN", "").strip()
TEAHOUSE_LOG_FORMAT = choice("TEAHOUSE_LOG_FORMAT", "text", "json")
TEAHOUSE_DRAIN_NOTICE_SECONDS = number("TEAHOUSE_DRAIN_NOTICE_SECONDS", 0.0)

DEBUG = False
SECRET_KEY = environment.secret_key(TEAHOUSE_DATA)
# A laptop has whatever address today's network gave it. Links in mail never use the Host header.
ALLOWED_HOSTS = environment.words("TEAHOUSE_HOSTS") or ["*"]
CSRF_TRUSTED_ORIGINS = environment.words("TEAHOUSE_ORIGINS")
DATA_UPLOAD_MAX_MEMORY_SIZE = TEAHOUSE_BODY_BYTES
# Browsers ignore this header on plain HTTP, and say so in the console.
SECURE_CROSS_ORIGIN_OPENER_POLICY = "same-origin" if TEAHOUSE_HTTPS else None
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = TEAHOUSE_HTTPS
SECURE_HSTS_SECONDS = TEAHOUSE_HSTS_SECONDS if TEAHOUSE_HTTPS else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = choice("TEAHOUSE_HSTS_SUBDOMAINS", "off", "on") == "on"
SECURE_HSTS_PRELOAD = choice("TEAHOUSE_HSTS_PRELOAD", "off", "on") == "on"
# These two ask for the above, which would cut off the host's other sites that lack HTTPS.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

INSTALLED_APPS = [
    "daphne",
    "allauth",
    "allauth.account",
    "allauth.socialaccount",
    "config",
    "lobby",
    "game",
    "accounts",
    "accounts.social",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "config.http.middleware.GZipExceptStreams",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "accounts.profile.language.LoginLanguageMiddleware",
    "config.http.middleware.ContentSecurityPolicy",
    "config.http.middleware.ReaderTimeZone",
    "config.http.errors.ErrorPages",
]
ROOT_URLCONF = "config.urls"
ASGI_APPLICATION = "config.asgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

DATABASES = {"default": environment.database(TEAHOUSE_DATA)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
# allauth counts failed logins in the cache, which every worker must therefore share.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "teahouse_cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    }
}

REDIS_URL = os.environ.get("REDIS_URL", "")
# Redis shares its channels among all its databases, so each installation needs its own prefix.
_INSTALLATION = hashlib.sha256(DATABASES["default"]["NAME"].encode()).hexdigest()[:12]
CHANNEL_LAYERS = {
    "default": {
        "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
        "CONFIG": {"hosts": [REDIS_URL], "prefix": f"teahouse-{_INSTALLATION}"},
    }
    if REDIS_URL
    else {"BACKEND": "channels.layers.InMemoryChannelLayer"}
}

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
PASSWORD_HASHERS = ["accounts.passwords.backends.Argon2Hasher"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "accounts.passwords.backends.PasswordLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
SESSION_ENGINE = "accounts.login.sessions"
# A guest's cookie is their only way back to their points.
SESSION_COOKIE_AGE = 365 * 86_400

ACCOUNT_ADAPTER = "accounts.login.adapter.AccountAdapter"
ACCOUNT_FORMS = {
    "change_password": "accounts.login.forms.ChangePasswordForm",
    "login": "accounts.login.forms.LoginForm",
    "set_password": "accounts.login.forms.SetPasswordForm",
    "signup": "accounts.login.forms.SignupForm",
}
ACCOUNT_SIGNUP_FIELDS = ["username*", "password1*", "password2*", "email"]
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_PREVENT_ENUMERATION = False
# An address that nobody has verified must not shut its real owner out.
ACCOUNT_UNIQUE_EMAIL = False
ACCOUNT_SESSION_REMEMBER = True
# Guests are logged in, and must still reach the pages that register and log in.
ACCOUNT_AUTHENTICATED_LOGIN_REDIRECTS = False
# A whole hall may share one address. Sign-ups are counted with guests, in accounts.throttle, and
# wrong passwords for one name in accounts.password_guesses.
ACCOUNT_RATE_LIMITS = environment.limits_are_on() and {
    "signup": None,
    "login": "300/m/ip",
    "login_failed": "60/m/ip",
}

SOCIALACCOUNT_ADAPTER = "accounts.social.adapter.SocialAdapter"
SOCIALACCOUNT_PROVIDERS = logins.providers()
SOCIALACCOUNT_QUERY_EMAIL = False

PASSWORD_RESET_TIMEOUT = 86_400
_MAIL = logins.mail_server()
EMAIL_HOST, EMAIL_PORT = _MAIL.host, _MAIL.port
EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = _MAIL.user, _MAIL.password
EMAIL_USE_TLS, EMAIL_USE_SSL = _MAIL.scheme == "smtp+tls", _MAIL.scheme == "smtps"
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = _MAIL.sender

LANGUAGE_CODE = "en"
LANGUAGES = [("zh-hans", "简体中文"), ("zh-hant", "繁體中文"), ("en", "English")]
LANGUAGE_COOKIE_AGE = SESSION_COOKIE_AGE
LOCALE_PATHS = [ASSETS / "locale"]
TIME_ZONE = environment.time_zone()

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
SERVESTATIC_USE_FINDERS = True
# File names carry no hash, so a browser must ask whether an upgrade changed them.
SERVESTATIC_MAX_AGE = 0
SERVESTATIC_MIMETYPES = {".js": "text/javascript"}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "text": {"()": "config.ops.logs.TextFormatter"},
        "json": {"()": "config.ops.logs.JsonFormatter"},
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": TEAHOUSE_LOG_FORMAT}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"config": {"level": "INFO"}, "django": {"level": "ERROR"}},
}
