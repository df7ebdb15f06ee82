"""Strict reading of the environment, for the settings."""

import difflib
import os
import re
import secrets
from email.utils import parseaddr
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit

import dj_database_url
import environ
from django.core.exceptions import ImproperlyConfigured, ValidationError
from filelock import FileLock
from platformdirs import user_data_path

from moot.database import pool
from players import time_zones

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates/, static/ and fixtures/ inside this package; a checkout, beside it.
IN_CHECKOUT = not (_PACKAGE / "templates").is_dir()
ASSETS_DIR = _PACKAGE.parent if IN_CHECKOUT else _PACKAGE

# Kombu and redis-py each parse REDIS_URL, and read these alike. Most others would crash Kombu.
_TLS_OPTION = re.compile(
    "ssl_(ca_certs|ca_path|certfile|keyfile)=.+"
    "|ssl_cert_reqs=(required|optional|none)|ssl_check_hostname=(?i:true|false)"
)

_asked_for: set[str] = set()


def folder_of(package: str) -> Path:
    """Without importing it."""
    found = find_spec(package)
    assert found
    return Path(str(found.origin)).parent


def text(name: str) -> str:
    _asked_for.add(name)
    return os.environ.get(name, "").strip()


def count(name: str, default: int, *, least: int = 1) -> int:
    value = text(name) or str(default)
    if not value.isdecimal() or int(value) < least:
        raise ImproperlyConfigured(
            f"{name} must be a whole number, {least} or more, not {value!r}."
        )
    return int(value)


def choice(name: str, default: str, choices: list[str], **synonyms: str) -> str:
    value = text(name).lower() or default
    if (value := synonyms.get(value, value)) not in choices:
        listed = f"{', '.join(choices[:-1])} or {choices[-1]}"
        raise ImproperlyConfigured(f"{name} must be {listed}, not {value!r}.")
    return value


def switch(name: str) -> str:
    synonyms = {"1": "yes", "true": "yes", "0": "no", "false": "no"}
    return choice(name, "auto", ["yes", "no", "auto"], **synonyms)


def refuse_misspellings() -> None:
    """Call it last. A name unlike any setting passes, since Kubernetes makes some of its own."""
    for name in os.environ.keys() - _asked_for:
        is_ours = name.startswith("MOOT_") and not name.startswith("MOOT_KEY_")
        if is_ours and (meant := difflib.get_close_matches(name, _asked_for, 1, cutoff=0.82)):
            raise ImproperlyConfigured(f"{name} is not a setting. Did you mean {meant[0]}?")


def _parts(url: str, *schemes: str) -> SplitResult | None:
    try:
        parts = urlsplit(url)
        return parts if parts.scheme in schemes and parts.hostname and parts.port != 0 else None
    except ValueError:
        return None


def public_url() -> str:
    """As a browser writes it in an Origin header."""
    if not (url := text("MOOT_URL").rstrip("/").lower()):
        return ""
    parts = _parts(url, "http", "https")
    if not parts or any(mark in url.partition("://")[2] for mark in "/?#@ "):
        raise ImproperlyConfigured(
            "MOOT_URL must be a scheme and host, such as https://moot.example.com."
        )
    return url.removesuffix(":443" if parts.scheme == "https" else ":80")


def redis_url(database: dict[str, Any]) -> str:
    if not (url := text("REDIS_URL")):
        return ""
    parts = _parts(url, "redis", "rediss")
    if not parts or not (parts.path.lstrip("/") or "0").isdecimal():
        raise ImproperlyConfigured(
            "REDIS_URL must look like redis://:PASSWORD@HOST:6379/0, or the same with rediss://. "
            "Percent-encode any punctuation in the password."
        )
    if parts.query and not (
        parts.scheme == "rediss" and all(map(_TLS_OPTION.fullmatch, parts.query.split("&")))
    ):
        raise ImproperlyConfigured(
            "REDIS_URL takes options only with rediss://, and only ssl_ca_certs, ssl_ca_path, "
            "ssl_certfile, ssl_keyfile, ssl_check_hostname=false and ssl_cert_reqs=none."
        )
    if database["ENGINE"].endswith("sqlite3"):
        raise ImproperlyConfigured(
            "REDIS_URL is set, but DATABASE_URL does not name PostgreSQL. Set both to deploy "
            "Moot, or neither to run it as one process on SQLite."
        )
    return url


def time_zone() -> str:
    try:
        time_zones.check(name := text("MOOT_TIME_ZONE") or "UTC")
    except ValidationError as error:
        raise ImproperlyConfigured(f"MOOT_TIME_ZONE: {error.message}") from None
    return name


def mail_server() -> dict[str, Any]:
    """By the names of Django's settings. Empty if no mail is to be sent."""
    if not (url := text("EMAIL_URL")):
        return {}
    parts = _parts(url, "smtp", "smtps", "smtp+tls", "smtp+ssl")
    if not parts or parts.path.strip("/") or parts.query or parts.fragment:
        raise ImproperlyConfigured(
            "EMAIL_URL must look like smtp+tls://USER:PASSWORD@HOST:587, with smtp+ssl:// for port "
            "465 or smtp:// for no encryption. Percent-encode any punctuation in the password."
        )
    if parts.scheme == "smtps" and parts.port in {None, 465}:  # The library would use STARTTLS.
        url = url.replace("smtps", "smtp+ssl", 1)
    config: dict[str, Any] = environ.Env.email_url_config(url)
    usual_port = 465 if "EMAIL_USE_SSL" in config else 587 if "EMAIL_USE_TLS" in config else 25
    return config | {"EMAIL_PORT": parts.port or usual_port}


def mail_sender(site: str) -> str:
    sender = text("MOOT_MAIL_FROM")
    if sender and not (sender.isprintable() and re.fullmatch(r"\S+@\S+", parseaddr(sender)[1])):
        raise ImproperlyConfigured("MOOT_MAIL_FROM must be an address, such as moot@example.com.")
    host = urlsplit(site).hostname or "localhost"
    return sender or f"Moot <moot@{'localhost' if ':' in host else host}>"


def data_dir() -> Path:
    default = ASSETS_DIR / "data" if IN_CHECKOUT else user_data_path("moot", appauthor=False)
    path = Path(text("MOOT_DATA_DIR") or default).expanduser().resolve()
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot use {path} for data ({error.strerror}). Set MOOT_DATA_DIR to another folder."
        ) from error
    return path


def secret_key(folder: Path) -> str:
    """MOOT_SECRET_KEY, or else a key made on the first start and kept with the data."""
    if key := text("MOOT_SECRET_KEY"):
        return key
    path = folder / "secret-key"
    try:
        with FileLock(folder / "secret-key.lock"):
            path.touch(mode=0o600)
            if not path.read_text():
                path.write_text(secrets.token_urlsafe(50))
            return path.read_text()
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot write to {folder} ({error.strerror}). Set MOOT_DATA_DIR to another folder."
        ) from error


def database(folder: Path) -> dict[str, Any]:
    url, size = text("DATABASE_URL"), count("MOOT_DATABASE_CONNECTIONS", 16, least=8)
    if url and not url.startswith(("postgres://", "postgresql://", "sqlite://")):
        raise ImproperlyConfigured("DATABASE_URL must start with postgresql:// or sqlite://.")
    config: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "NAME": folder / "moot.db"}
    if url:
        try:
            config = dict(dj_database_url.parse(url))
        except ValueError as error:
            raise ImproperlyConfigured(f"DATABASE_URL cannot be read. {error}") from None
        if config["NAME"] in {"", ":memory:"}:
            raise ImproperlyConfigured(
                "DATABASE_URL must end with the database's name, as in "
                "postgresql://USER:PASSWORD@HOST:5432/moot."
            )
    if config["ENGINE"].endswith("sqlite3"):
        if not (parent := Path(config["NAME"]).parent).is_dir():
            raise ImproperlyConfigured(f"DATABASE_URL names a file in {parent}, which is missing.")
        # A transaction that starts as a reader cannot wait for the write lock, whatever the
        # timeout, so each takes the lock as it begins. FULL makes a commit survive a power cut,
        # which on macOS also takes fullfsync, since fsync there stops at the drive's cache.
        config["OPTIONS"] = {
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON",
        }
        config["CONN_MAX_AGE"] = None  # A new connection reads the whole schema.
    else:
        # Notice a host that has vanished without closing its connections.
        timeouts = {"connect_timeout": 5, "keepalives_idle": 30, "tcp_user_timeout": 30_000}
        config["OPTIONS"] = {"pool": pool.options(size), **timeouts, **config.get("OPTIONS", {})}
    return config
