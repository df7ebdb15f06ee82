"""Where this Moot is reached, for commands that print links."""

from django.conf import settings

_DEFAULT = "http://127.0.0.1:8000"
_FILE = "address"


def remember(url: str) -> None:
    (settings.MOOT_DATA_DIR / _FILE).write_text(url)


def link(path: str) -> str:
    """The path under MOOT_URL, or else under the address that `serve` last listened on."""
    file = settings.MOOT_DATA_DIR / _FILE
    return (settings.MOOT_URL or (file.read_text() if file.exists() else _DEFAULT)) + path
