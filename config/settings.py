"""Django settings. Everything an operator can change comes from the environment; docs/hosting.md lists it."""

import atexit
from urllib.parse import urlsplit

from django.http.request import split_domain_port
from django.utils.crypto import salted_hmac

from config import __version__, environment
from config.server.assets import fingerprint

DEBUG = False
DATA_DIR = environment.data_directory()
SECRET_KEY = environment.secret_key(DATA_DIR)
TABLE_STARTERS = environment.table_starters()
LIMIT_SCALE = environment.number("SMALLHOURS_LIMIT_SCALE", 1)
NOTICES = environment.switch("SMALLHOURS_NOTICES", default=True)
# Quotas on disk space, in megabytes.
SPACE = {
    name: environment.number(name, default)
    for name, default in {
        "SMALLHOURS_CAMPAIGN_LOG_MB": 200,
        "SMALLHOURS_SERVER_LOG_MB": 5_000,
        "SMALLHOURS_CAMPAIGN_PICTURES_MB": 50,
        "SMALLHOURS_SERVER_PICTURES_MB": 2_000,
    }.items()
}

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "tables.accounts",
    "tables.campaigns",
    "tables.characters",
    "tables.chronicle",
    "tables.notices",
    "tables.pictures",
    "tables.play",
    "tables.world",
]
MIDDLEWARE = [
    "config.server.middleware.access_log",
    "config.server.middleware.policy_headers",
    "config.server.middleware.known_address",
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "tables.accounts.sessions.LastingSessions",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    # Last and synchronous, so that Django runs all of the above in one thread and does not switch for each.
    "config.server.middleware.DatabaseCheck",
]
ROOT_URLCONF = "config.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.jinja2.Jinja2",
        "DIRS": [environment.bundled("templates")],
        "OPTIONS": {
            "environment": "tables.templating.environment",
            "context_processors": ["django.contrib.messages.context_processors.messages"],
        },
    }
]
USE_I18N = False
TIME_ZONE = "UTC"

# Storage and delivery

DATABASES = {"default": environment.database(DATA_DIR)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
REDIS_URL = environment.redis_url()
EMBEDDED = not REDIS_URL
# The list-based Redis layer drops messages in a burst without a word; publish and subscribe does not.
REDIS_LAYER = {"BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer", "CONFIG": {"hosts": [REDIS_URL]}}
CHANNEL_LAYERS = {} if EMBEDDED else {"default": REDIS_LAYER}
if REDIS_URL:  # The cache holds only the progress of long work, which any worker may be asked for.
    CACHES = {
        "default": {
            "BACKEND": "django.core.cache.backends.redis.RedisCache",
            "LOCATION": [REDIS_URL],
            "OPTIONS": {"socket_timeout": 1, "socket_connect_timeout": 1},
        }
    }

STATIC_URL = "/static/"
STATICFILES_DIRS = [environment.bundled("static")]
STATIC_ROOT = DATA_DIR / "static" / fingerprint(STATICFILES_DIRS[0])
# Changes with the version, templates and static files, so that a page left open across an upgrade can tell.
RELEASE = f"{__version__}.{fingerprint(environment.bundled('templates'))[:6]}{STATIC_ROOT.name[:6]}"
STORAGES = {
    "default": {"BACKEND": "tables.pictures.storage.DatabaseStorage"},
    "staticfiles": {"BACKEND": "servestatic.storage.CompressedManifestStaticFilesStorage"},
}
SERVESTATIC_KEEP_ONLY_HASHED_FILES = True

# People

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "tables.accounts.passwords.MaximumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
# A guest's seat is their session. Browsers keep a cookie for 400 days at most, and visits renew it.
SESSION_COOKIE_AGE = 400 * 24 * 60 * 60
# Cookies ignore ports, so each database has its own. The key alone would not do: a restored backup shares it.
SESSION_COOKIE_PREFIX = "smallhours_session"
_database = salted_hmac(SESSION_COOKIE_PREFIX, str(DATABASES["default"]["NAME"]), SECRET_KEY).hexdigest()[:8]
SESSION_COOKIE_NAME = f"{SESSION_COOKIE_PREFIX}_{_database}"

# Addresses: hosts, origins and cookie flags all follow from the public URL

PUBLIC_URL = environment.origin(environment.variable("SMALLHOURS_PUBLIC_URL"))
PORT = environment.variable("SMALLHOURS_PORT") or "8000"
PUBLIC_HOST = urlsplit(PUBLIC_URL).netloc
ALLOWED_HOSTS = [".localhost", "127.0.0.1", "[::1]"]
ALLOWED_HOSTS += environment.variable("SMALLHOURS_OTHER_HOSTS").replace(",", " ").split()
if PUBLIC_URL:
    ALLOWED_HOSTS.append(split_domain_port(PUBLIC_HOST)[0])
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https:"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = PUBLIC_HOST
    # The server's own computer reaches it directly, over http; `config.asgi` counts that as secure.
    CSRF_TRUSTED_ORIGINS += [f"http://{host}:{PORT}" for host in ("localhost", "127.0.0.1")]
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
elif PUBLIC_URL:
    # Browsers ignore this header over plain http, and log an error about it.
    SECURE_CROSS_ORIGIN_OPENER_POLICY = None
# HSTS for subdomains, and preloading, bind other sites on the operator's domain: not ours to switch on.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
CSRF_FAILURE_VIEW = "config.server.errors.csrf_failure"
CONTENT_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)
POLICY_HEADERS = {
    "Content-Security-Policy": CONTENT_POLICY,
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}

# Logs

ACCESS_LOG = environment.switch("SMALLHOURS_ACCESS_LOG", default=False)
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"redacting": {"()": "config.server.logs.RedactingFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "redacting"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "config": {"level": "INFO"},
        "tables": {"level": "INFO"},
        "django": {"handlers": [], "level": "WARNING"},
        # Its warnings quote the path of every 404, and a mistyped link is still a secret.
        "django.request": {"level": "ERROR"},
        # It prints a traceback each second that Redis is away. The relay says so once.
        "channels_redis.pubsub": {"level": "CRITICAL"},
    },
}

# Last, because it reads these settings, which it could not if any above were refused.
atexit.register(environment.close_pool)
