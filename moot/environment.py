"""Strict reading of the environment, for the settings."""

import os
import secrets
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock
from platformdirs import user_data_path

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates/, static/ and fixtures/ inside this package; a checkout, beside it.
IN_CHECKOUT = not (_PACKAGE / "templates").is_dir()
ASSETS_DIR = _PACKAGE.parent if IN_CHECKOUT else _PACKAGE


def text(name: str) -> str:
    return os.environ.get(name, "").strip()


def count(name: str, default: int) -> int:
    value = text(name) or str(default)
    if not value.isdecimal() or int(value) < 1:
        raise ImproperlyConfigured(f"{name} must be a whole number above 0, not {value!r}.")
    return int(value)


def switch(name: str) -> str:
    """One of yes, no and auto."""
    value = text(name).lower() or "auto"
    value = {"1": "yes", "true": "yes", "0": "no", "false": "no"}.get(value, value)
    if value not in {"yes", "no", "auto"}:
        raise ImproperlyConfigured(f"{name} must be yes, no or auto, not {value!r}.")
    return value


def public_url() -> str:
    url = text("MOOT_URL").rstrip("/")
    parts = urlsplit(url)
    if url and (parts.scheme not in {"http", "https"} or not parts.hostname or parts.path):
        raise ImproperlyConfigured(
            f"MOOT_URL must be a scheme and host, such as https://moot.example.com, not {url!r}."
        )
    return url


def redis_url() -> str:
    url = text("REDIS_URL")
    if url and not url.startswith(("redis://", "rediss://")):
        raise ImproperlyConfigured("REDIS_URL must start with redis:// or rediss://.")
    return url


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
    url = text("DATABASE_URL")
    if url and not url.startswith(("postgres://", "postgresql://", "sqlite://")):
        raise ImproperlyConfigured("DATABASE_URL must start with postgresql:// or sqlite://.")
    config: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "NAME": folder / "moot.db"}
    if url:
        try:
            config = dict(dj_database_url.parse(url))
        except ValueError as error:
            raise ImproperlyConfigured(f"DATABASE_URL cannot be read. {error}") from None
    if config["ENGINE"].endswith("sqlite3"):
        # A transaction that starts as a reader cannot wait for the write lock, whatever the
        # timeout, so each takes the lock as it begins. FULL makes a commit survive a power cut.
        config["OPTIONS"] = {
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; "
            "PRAGMA wal_autocheckpoint=4000",
        }
    else:
        config["OPTIONS"] = {"pool": {"max_size": 16, "timeout": 10}, **config.get("OPTIONS", {})}
    return config
