"""Every setting. Those read from the environment are listed in docs/running.md."""

from datetime import timedelta
from urllib.parse import urlsplit

import django_stubs_ext

from moderation.games import registry
from moot import environment, logs
from players.single_sign_on import configuration as single_sign_on

django_stubs_ext.monkeypatch()  # Lets ModelAdmin[Case] and the like be subscripted at run time.

MOOT_DATA_DIR = environment.data_dir()
MOOT_URL = environment.public_url()
MOOT_FIXTURES_DIR = environment.ASSETS_DIR / "fixtures"
MOOT_MAX_POST_CHARS = environment.count("MOOT_MAX_POST_CHARS", 100_000)
MOOT_MAX_REASON_CHARS = environment.count("MOOT_MAX_REASON_CHARS", 5_000)
MOOT_MAX_QUERY_CHARS = environment.count("MOOT_MAX_QUERY_CHARS", 1_000)
MOOT_MAX_MESSAGE_BYTES = environment.count("MOOT_MAX_MESSAGE_BYTES", 1024 * 1024)
MOOT_MAX_JSON_DEPTH = environment.count("MOOT_MAX_JSON_DEPTH", 32)
MOOT_MAX_IMPORT_BYTES = environment.count("MOOT_MAX_IMPORT_BYTES", 500_000_000)
MOOT_MAX_IMPORT_ROWS = environment.count("MOOT_MAX_IMPORT_ROWS", 1_000_000)
MOOT_MAX_IMPORT_COLUMNS = environment.count("MOOT_MAX_IMPORT_COLUMNS", 2_000)
MOOT_MAX_IMPORT_CELLS = environment.count("MOOT_MAX_IMPORT_CELLS", 20_000_000)
MOOT_MAX_READER_BYTES = environment.count("MOOT_MAX_READER_BYTES", 400_000_000)
MOOT_MAX_READER_SECONDS = environment.count("MOOT_MAX_READER_SECONDS", 60)
MOOT_MAX_IMAGE_BYTES = environment.count("MOOT_MAX_IMAGE_BYTES", 10_000_000)
MOOT_MAX_IMAGE_PIXELS = environment.count("MOOT_MAX_IMAGE_PIXELS", 40_000_000)
MOOT_UPLOAD_DAYS = environment.count("MOOT_UPLOAD_DAYS", 3)
MOOT_MAX_AGENT_SOCKETS = environment.count("MOOT_MAX_AGENT_SOCKETS", 256)
MOOT_MAX_ACCOUNTS = environment.count("MOOT_MAX_ACCOUNTS", 10_000)
MOOT_MAX_SIMULATION_EVENTS = environment.count("MOOT_MAX_SIMULATION_EVENTS", 3_000_000)
MOOT_MAX_BATCH_EPISODES = environment.count("MOOT_MAX_BATCH_EPISODES", 10_000)
MOOT_TEXT_BANK = environment.text("MOOT_TEXT_BANK")
MOOT_ANONYMOUS_AGENTS = environment.switch("MOOT_ANONYMOUS_AGENTS")
# Whether only this machine can reach the server. `serve` finds that out.
MOOT_IS_LOCAL: bool = False
MOOT_MODEL_TIMEOUT_SECONDS = environment.count("MOOT_MODEL_TIMEOUT_SECONDS", 120)
MOOT_MODEL_TRIES = environment.count("MOOT_MODEL_TRIES", 4)
MOOT_INVITATION_DAYS = environment.count("MOOT_INVITATION_DAYS", 7)

DEBUG = False
SECRET_KEY = environment.secret_key(MOOT_DATA_DIR)
DATABASES = {"default": environment.database(MOOT_DATA_DIR)}
REDIS_URL = environment.redis_url(DATABASES["default"])
REDIS_TIMEOUTS = {"socket_connect_timeout": 2, "socket_timeout": 5}
CHANNEL_LAYERS: dict[str, dict[str, object]] = {
    "default": {"BACKEND": "moot.server.channel_layer.InProcessLayer"}
}
if REDIS_URL:
    # Redis's core layer closes idle sockets after five seconds; its pub/sub layer does not. Pub/sub
    # ignores the database's number, so the prefix keeps two Moots on one Redis apart.
    _prefix = f"moot{int(urlsplit(REDIS_URL).path.lstrip('/') or 0)}"
    CHANNEL_LAYERS["default"] = {
        "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
        "CONFIG": {"hosts": [REDIS_URL], "prefix": _prefix},
    }
    # It holds only the workers' heartbeat. Nothing that the desk needs may depend on Redis.
    CACHES = {
        "default": {
            "BACKEND": "django.core.cache.backends.redis.RedisCache",
            "LOCATION": [REDIS_URL],
            "OPTIONS": REDIS_TIMEOUTS,
        }
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
ROOT_URLCONF = "moot.urls"
LANGUAGE_CODE = "en-gb"
TIME_ZONE = environment.time_zone()

_mail = environment.mail_server()
EMAIL_HOST, EMAIL_PORT = _mail.get("EMAIL_HOST", ""), _mail.get("EMAIL_PORT", 25)
EMAIL_HOST_USER = _mail.get("EMAIL_HOST_USER") or ""
EMAIL_HOST_PASSWORD = _mail.get("EMAIL_HOST_PASSWORD") or ""
EMAIL_USE_TLS, EMAIL_USE_SSL = "EMAIL_USE_TLS" in _mail, "EMAIL_USE_SSL" in _mail
EMAIL_TIMEOUT = 15
DEFAULT_FROM_EMAIL = environment.mail_sender(MOOT_URL)

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if MOOT_URL:
    _host = str(urlsplit(MOOT_URL).hostname)
    ALLOWED_HOSTS.append(f"[{_host}]" if ":" in _host else _host)
    CSRF_TRUSTED_ORIGINS = [MOOT_URL]
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = MOOT_URL.startswith("https:")
SECURE_SSL_HOST = urlsplit(MOOT_URL).netloc or None
# Container hosts send this with no setting at all. A client that forges it misleads only itself.
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
# Browsers' preload list takes nothing under a year, so joining it stays the owner's choice.
SECURE_HSTS_SECONDS = (
    environment.count("MOOT_HSTS_DAYS", 180, least=0) * 86400 * SECURE_SSL_REDIRECT
)
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
MOOT_PROXIES = environment.count("MOOT_PROXIES", int(SECURE_SSL_REDIRECT), least=0)
MOOT_PORT = environment.count("PORT", 8000, least=0)
# Cookies ignore the port, so Django's own names would clash with any other project on localhost.
SESSION_COOKIE_NAME = "moot_session"
SESSION_ENGINE = "players.sessions"
CSRF_COOKIE_NAME = "moot_csrf"
CSRF_FAILURE_VIEW = "moot.server.error_pages.stale_form"
# A character takes at most 12 bytes in a form, and a case has a post and its surroundings.
DATA_UPLOAD_MAX_MEMORY_SIZE = max(2_621_440, 24 * MOOT_MAX_POST_CHARS)

INSTALLED_APPS = [
    "moot",
    "moot.lib",
    "moot.retention",
    "moot.sets",
    "research",
    "training",
    "moderation",
    "simulation",
    "precedents",
    "players",
    "moot.admin_site.MootAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "django_htmx",
    "template_partials",
]

# `moot.asgi` puts ServeStatic in front of these.
MIDDLEWARE = [
    "moot.server.middleware.answer_probes",
    "moot.server.middleware.log_requests",
    "moot.server.middleware.require_the_proxy",
    "django.middleware.security.SecurityMiddleware",
    "csp.middleware.CSPMiddleware",
    "moot.lib.forms.submissions.SubmitOnceMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "moot.server.middleware.note_user",
    "players.activity.middleware.record_activity",
    "players.people.middleware.SignInRequiredMiddleware",
    "players.people.middleware.TimeZoneMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [environment.ASSETS_DIR / "templates", *registry.template_dirs()],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    },
]

STATIC_URL = "/static/"
# The API's docs page has its scripts from django-ninja. As an app, every command would import it.
STATICFILES_DIRS = [environment.ASSETS_DIR / "static", environment.folder_of("ninja") / "static"]

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:"],
        "object-src": ["'none'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    },
}

AUTH_USER_MODEL = "players.User"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "players.sessions.Backend",
]
MOOT_PASSWORDS = environment.switch("MOOT_PASSWORDS") != "no"
MOOT_OIDC = single_sign_on.read(environment.text, passwords=MOOT_PASSWORDS)
MOOT_OIDC_INVITED_ONLY = environment.switch("MOOT_OIDC_INVITED_ONLY")
MOOT_OIDC_SESSION_HOURS = environment.count("MOOT_OIDC_SESSION_HOURS", 12)
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"

AXES_FAILURE_LIMIT = environment.count("MOOT_MAX_FAILED_SIGN_INS", 10)
AXES_COOLOFF_TIME = timedelta(minutes=environment.count("MOOT_SIGN_IN_PAUSE_MINUTES", 15))
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_USERNAME_CALLABLE = "players.people.throttling.attempted_name"
AXES_CLIENT_IP_CALLABLE = "players.people.throttling.client_address"
AXES_LOCKOUT_CALLABLE = "players.people.throttling.paused"
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = False

_format = environment.choice("MOOT_LOG_FORMAT", "json" if REDIS_URL else "text", ["json", "text"])
_levels = ["debug", "info", "warning", "error"]
_level = environment.choice("MOOT_LOG_LEVEL", "info" if REDIS_URL else "warning", _levels)
LOGGING = logs.configuration(as_json=_format == "json", level=_level.upper())

environment.refuse_misspellings()
