"""Who is calling. Cookies play no part, so no web page can make a signed-in browser an agent."""

import base64
import ipaddress
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import urlsplit

from django.conf import settings
from django.http.request import split_domain_port, validate_host

from moot.gateway.protocol import ProtocolError
from players.agents import AnonymousSpec, TokenSpec, agent
from players.models import Player, Token
from players.people import tokens

_HOW = (
    "Make a token at /account/tokens/ or with `moot token`, and send it as "
    "`Authorization: Bearer TOKEN` or in the base URL: http://agent:TOKEN@host/..."
)
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-real-ip")


@dataclass(frozen=True)
class Caller:
    player: Player
    token: Token | None

    def check_still_allowed(self) -> None:
        if self.token and not tokens.is_still_valid(self.token):
            raise _refused("This token has been revoked.")


def identify(headers: Mapping[str, str]) -> Caller:
    """`headers` are looked up in lower case."""
    if authorization := headers.get("authorization"):
        token = tokens.find(_secret_in(authorization))
        if token is None:
            raise _refused("This token is unknown or revoked.")
        spec = TokenSpec(owner=token.user_id, token=token.name)
        return Caller(agent(name=f"{token.user}/{token.name}", spec=spec), token)
    if not _allows_anonymous(headers):
        raise _refused("This server needs a token.")
    return Caller(agent(name="anonymous agent", spec=AnonymousSpec(anonymous=True)), None)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"


def _allows_anonymous(headers: Mapping[str, str]) -> bool:
    host = headers.get("host", "").lower()
    domain, _ = split_domain_port(host)
    origin = headers.get("origin")
    try:
        foreign_origin = origin is not None and urlsplit(origin.lower()).netloc != host
    except ValueError:
        return False
    if foreign_origin or not validate_host(domain, settings.ALLOWED_HOSTS):
        return False
    if settings.MOOT_ANONYMOUS_AGENTS != "auto":
        return settings.MOOT_ANONYMOUS_AGENTS == "yes"
    proxied = any(name in headers for name in _PROXY_HEADERS)
    return settings.MOOT_IS_LOCAL and is_loopback(domain) and not proxied


def _secret_in(authorization: str) -> str:
    scheme, _, value = authorization.strip().partition(" ")
    if scheme.lower() == "basic":
        try:
            return base64.b64decode(value).decode().rpartition(":")[2]
        except ValueError:
            return ""
    return value.strip() if scheme.lower() == "bearer" else ""


def _refused(cause: str) -> ProtocolError:
    return ProtocolError("SESSION_ERROR", 401, f"{cause} {_HOW}")
