"""The MOOT_OIDC settings, which are checked as Moot starts. The provider is not asked."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from players.permissions import Role

EVERYONE = "*"
_NEEDED = ("ISSUER", "CLIENT_ID", "CLIENT_SECRET")
_OPTIONAL = ("SCOPES", "ROLE_CLAIM", "ROLES")
# Over plain HTTP, anyone on the way could read the client's secret and supply the signing keys.
_ISSUER = re.compile(
    r"(https://([\w.-]+|\[[\da-f:]+\])|http://(localhost|127\.0\.0\.1|\[::1\]))(:\d{1,5})?(/[^?#\s]*)?"
)


@dataclass(frozen=True)
class Configuration:
    issuer: str  # Without a final slash.
    client_id: str
    client_secret: str = field(repr=False)
    scopes: str
    role_claim: str
    roles: list[tuple[str, Role]]  # A value of that claim, and the role that it gives.


def read(text: Callable[[str], str], *, passwords: bool) -> Configuration | None:
    """`text` gives the value of a variable."""
    values = {name: text(f"MOOT_OIDC_{name}") for name in _NEEDED + _OPTIONAL}
    if passwords and not any(values.values()):
        return None
    if missing := [f"MOOT_OIDC_{name}" for name in _NEEDED if not values[name]]:
        cause = "Single sign-on is partly set up" if passwords else "MOOT_PASSWORDS is no"
        raise ImproperlyConfigured(f"{cause}, so Moot also needs {' and '.join(missing)}.")
    if not _ISSUER.fullmatch(values["ISSUER"]) or "/.well-known/" in values["ISSUER"]:
        raise ImproperlyConfigured(
            "MOOT_OIDC_ISSUER must be an https address with no query and no /.well-known/ part, "
            "such as https://login.example.com/realms/staff. Only localhost may use http."
        )
    if values["ROLES"] and not values["ROLE_CLAIM"]:
        raise ImproperlyConfigured("MOOT_OIDC_ROLES needs MOOT_OIDC_ROLE_CLAIM to name the claim.")
    scopes = (values["SCOPES"] or "profile email").replace(",", " ").split()
    return Configuration(
        issuer=values["ISSUER"].rstrip("/"),
        client_id=values["CLIENT_ID"],
        client_secret=values["CLIENT_SECRET"],
        scopes=" ".join(dict.fromkeys(["openid", *scopes])),
        role_claim=values["ROLE_CLAIM"],
        roles=[_pair(each) for each in values["ROLES"].split(",") if each.strip()]
        or [(role.value, role) for role in Role],
    )


def configured() -> Configuration:
    """For code that runs only with single sign-on set up."""
    configuration: Configuration | None = settings.MOOT_OIDC
    assert configuration
    return configuration


def _pair(text: str) -> tuple[str, Role]:
    value, _, role = (part.strip() for part in text.rpartition("="))
    if not value or role.lower() not in Role.values:
        raise ImproperlyConfigured(
            f"MOOT_OIDC_ROLES must look like moot-admins=admin,staff=moderator, but has "
            f"{text.strip()!r}. The roles are {', '.join(Role.values)}."
        )
    return value, Role(role.lower())
