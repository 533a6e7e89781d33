"""Every setting. Those that users may change come from the environment: see docs/running.md."""

import hashlib
import os
import secrets
import tempfile
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
import platformdirs
from django.core.exceptions import ImproperlyConfigured

PACKAGE = Path(__file__).parent
HOME = (
    Path(os.environ.get("DRUGREVIEWS_HOME") or platformdirs.user_data_dir("drugreviews"))
    .expanduser()
    .resolve()
)
HOME.mkdir(mode=0o700, parents=True, exist_ok=True)


def stored_secret() -> str:
    path = HOME / "secret-key"
    if not path.exists():
        # Linking a finished file means that processes which start together all read the same key.
        with tempfile.NamedTemporaryFile("w", dir=HOME) as draft, suppress(FileExistsError):
            print(secrets.token_urlsafe(48), file=draft, flush=True)
            os.link(draft.name, path)
    return path.read_text().strip()


def positive_number(name: str, default: int) -> int:
    value = os.environ.get(name) or str(default)
    if not value.isdecimal() or int(value) < 1:
        raise ImproperlyConfigured(f"{name} must be a whole number above zero, not “{value}”.")
    return int(value)


SECRET_KEY = os.environ.get("DRUGREVIEWS_SECRET_KEY") or stored_secret()
WORKERS = positive_number("DRUGREVIEWS_WORKERS", 2)
WEB_PROCESSES = positive_number("DRUGREVIEWS_WEB_PROCESSES", 2)

# The address that people type, when it is not the one that `serve` listens on.
PUBLIC_URL = os.environ.get("DRUGREVIEWS_URL", "").rstrip("/")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *os.environ.get("DRUGREVIEWS_HOSTS", "").split()]
if PUBLIC_URL:
    public = urlsplit(PUBLIC_URL)
    if public.scheme not in ("http", "https") or not public.hostname or public.path:
        raise ImproperlyConfigured("DRUGREVIEWS_URL must look like https://reviews.example.org.")
    ALLOWED_HOSTS.append(public.hostname)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https:"):  # which takes a proxy in front
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_HOST = public.netloc
    SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    # Subdomains and browsers' preload lists are for the domain's owner to commit to, not for one site on it.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
    AXES_CLIENT_IP_CALLABLE = "drugreviews.accounts.backends.address_from_proxy"

DATABASES: dict[str, Any] = {"default": {"ENGINE": "drugreviews.sqlite3", "NAME": HOME / "db.sqlite3"}}
if database_url := os.environ.get("DATABASE_URL"):
    try:
        DATABASES["default"] = dj_database_url.parse(database_url)
    except ValueError:
        raise ImproperlyConfigured(
            "DATABASE_URL must look like postgres://user:password@host/name."
        ) from None
DATABASES["default"] |= {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["OPTIONS"] = {
        # A transaction takes the write lock at once; upgrading to it later can fail without waiting.
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "init_command": (
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA cache_size=-32000;"
            "PRAGMA secure_delete=ON"  # or an erased review would stay in the file's free pages
        ),
    }
else:
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 10)
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

EMBEDDED_BROKER = not os.environ.get("CELERY_BROKER_URL")
BROKER_FILE = HOME / "broker.sqlite3"
CELERY_BROKER_URL = os.environ.get("CELERY_BROKER_URL") or f"sqla+sqlite:///{BROKER_FILE}"
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
# A job's id means something only in its own database, so installations that share a broker keep apart.
CELERY_TASK_DEFAULT_QUEUE = (
    "jobs-" + hashlib.sha256(str(DATABASES["default"]["NAME"]).encode()).hexdigest()[:8]
)
CELERY_TASK_IGNORE_RESULT = True
# Workers on a shared broker take only what they can start. The embedded broker has one worker, and
# would stall for seconds whenever that reached a limit.
CELERY_TASK_ACKS_LATE = not EMBEDDED_BROKER
CELERY_WORKER_PREFETCH_MULTIPLIER = 0 if EMBEDDED_BROKER else 1
CELERY_WORKER_CONCURRENCY = WORKERS
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False

INSTALLED_APPS = [
    "drugreviews",
    "scoring",
    "annotation",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "drugreviews.middleware.private_pages",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "drugreviews.middleware.LoginRequired",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "drugreviews.middleware.Refusals",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "drugreviews.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "annotation.pages.study_context",
            ],
            "builtins": [
                "django.templatetags.static",
                "django.contrib.humanize.templatetags.humanize",
                "drugreviews.templatetags.ui",
            ],
        },
    }
]
DATA_UPLOAD_MAX_NUMBER_FIELDS = 12_000  # the largest codebook, at eight fields a label
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"

# The few static files are served straight from the packages, so there is nothing to collect.
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 0

AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "drugreviews.accounts.backends.AnyCaseBackend",
]
# A name and an address together, so that a class behind one router does not lock itself out.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_USERNAME_CALLABLE = "drugreviews.accounts.backends.throttled_name"
AXES_FAILURE_LIMIT = 8
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"
PASSWORD_RESET_TIMEOUT = 24 * 60 * 60
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{check}Validator"}
    for check in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign_in"
LOGIN_REDIRECT_URL = "home"
# Browsers share cookies between the ports of one host, where other Django sites may run.
SESSION_COOKIE_NAME = "drugreviews_session"
CSRF_COOKIE_NAME = "drugreviews_csrf"

# Requests a minute for each account. Files in and out, releases and evaluations are the heavy ones.
API_RATES = {
    "usual": positive_number("DRUGREVIEWS_API_RATE", 6000),
    "heavy": positive_number("DRUGREVIEWS_API_HEAVY_RATE", 120),
}
REST_FRAMEWORK = {
    "DEFAULT_SCHEMA_CLASS": "drugreviews.api.schema.OperationSchema",
    "EXCEPTION_HANDLER": "drugreviews.api.errors.as_response",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "drugreviews API",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "POSTPROCESSING_HOOKS": [],
    "SORT_OPERATIONS": False,
}

LANGUAGE_CODE = "en-gb"
USE_I18N = False
TIME_ZONE = "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"private": {"class": "drugreviews.logs.WithoutMessages"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "private"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    # Their warnings hold an invitation's secret address, or a password that was typed as a name.
    "loggers": {"django": {"level": "ERROR"}, "axes": {"level": "ERROR"}},
}
