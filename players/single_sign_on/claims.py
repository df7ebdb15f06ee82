"""What the provider says of a person."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from players.models import User
from players.permissions import Role, highest_role
from players.single_sign_on.configuration import EVERYONE, configured


class SignOnError(Exception):
    """Its message is for the person who tried, and its cause is a word for the activity log."""

    def __init__(self, message: str, cause: str, about: User | None = None) -> None:
        super().__init__(message)
        self.cause, self.about = cause, about


class ProviderError(SignOnError):
    def __init__(self, message: str) -> None:
        super().__init__(message, "provider_fault")


@dataclass(frozen=True)
class Person:
    subject: str
    name: str  # A valid name for an account, which may be taken.
    email: str
    is_email_verified: bool
    role: Role | None

    @classmethod
    def of(cls, claims: Mapping[str, Any]) -> "Person":
        subject = claims["sub"]
        if not isinstance(subject, str) or not subject.isprintable() or not 0 < len(subject) < 256:
            raise ProviderError("The provider's token has no usable subject (sub).")
        email = _address(claims.get("email"))
        names = [claims.get("preferred_username"), email.partition("@")[0], claims.get("name")]
        return cls(
            subject=subject,
            name=next(filter(None, map(_name, [*names, subject])), "user"),
            email=email,
            # Amazon Cognito sends it as a string.
            is_email_verified=bool(email) and claims.get("email_verified") in (True, "true"),
            role=_role(claims),
        )


def find(claims: Any, path: str) -> Any:
    """Dots go into nested claims, but a name may also have dots of its own, as a URL does."""
    if not isinstance(claims, Mapping):
        return None
    if path in claims:
        return claims[path]
    outer = (name for name in claims if path.startswith(f"{name}."))
    found = (find(claims[name], path[len(name) + 1 :]) for name in outer)
    return next((each for each in found if each is not None), None)


def _role(claims: Mapping[str, Any]) -> Role | None:
    if not configured().role_claim:
        return None
    held = find(claims, configured().role_claim)
    values = [EVERYONE, *(held if isinstance(held, list | dict) else [held])]
    given = [role for value, role in configured().roles if value in values]
    return highest_role(given) if given else None


def _name(claim: object) -> str:
    name = User.normalize_username(claim) if isinstance(claim, str) else ""
    return re.sub(r"[^\w.@+-]+", "-", name)[:140].strip("-")


def _address(claim: object) -> str:
    try:
        validate_email(address := str(claim))
    except ValidationError:
        return ""
    return address if len(address) <= 254 and address.isprintable() else ""
