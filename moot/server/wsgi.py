"""Translates between ASGI's messages and a WSGI application's arguments (PEP 3333)."""

import io
import sys
from typing import IO, Any


def environ_of(scope: dict[str, Any], body: IO[bytes]) -> dict[str, Any]:
    host, port = scope.get("server") or ("unknown", 0)
    environ: dict[str, Any] = {
        "REQUEST_METHOD": scope["method"],
        "PATH_INFO": scope["path"].encode().decode("latin-1"),
        "QUERY_STRING": scope.get("query_string", b"").decode("latin-1"),
        "SERVER_NAME": host,
        "SERVER_PORT": str(port),
        "SERVER_PROTOCOL": f"HTTP/{scope.get('http_version', '1.1')}",
        "REMOTE_ADDR": (scope.get("client") or [""])[0],
        "wsgi.url_scheme": scope.get("scheme", "http"),
        "wsgi.input": body,
        "wsgi.errors": sys.stderr,
    }
    for name, value in scope["headers"]:
        if b"_" not in name:  # Or X_Forwarded_For could pass for the proxy's X-Forwarded-For.
            key = name.decode("latin-1").upper().replace("-", "_")
            key = key if key == "CONTENT_TYPE" else f"HTTP_{key}"
            text, separator = value.decode("latin-1"), "; " if key == "HTTP_COOKIE" else ","
            environ[key] = environ[key] + separator + text if key in environ else text
    if scope["method"] in {"GET", "HEAD"}:  # Django would decode the query by the body's charset.
        environ.pop("CONTENT_TYPE", None)
    # Measured, since a body that was sent in chunks has no such header.
    environ["CONTENT_LENGTH"] = str(body.seek(0, io.SEEK_END))
    body.seek(0)
    return environ


def start_message(status: str, headers: list[tuple[str, str]]) -> dict[str, Any]:
    encoded = [(name.encode("ascii"), value.encode("latin-1").strip()) for name, value in headers]
    return {"type": "http.response.start", "status": int(status[:3]), "headers": encoded}
