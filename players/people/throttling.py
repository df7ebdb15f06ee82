"""The hooks that fit django-axes to Moot."""

import ipaddress
import re
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from players.models import User

# Azure's gateways add the client's port, which changes with each connection.
_WITH_PORT = re.compile(r"\[(.+)\](?::\d+)?|([^:]+):\d+")


def attempted_name(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """Count "Ana" and "ana" as one, as sign-in does."""
    name = (credentials or request.POST).get("username") or ""
    return str(User.normalize_username(name))[:255]


def client_address(request: HttpRequest) -> str | None:
    """Each proxy adds the address that it saw. Anything before those is the client's own claim."""
    hops = request.headers.get("X-Forwarded-For", "").split(",")
    peer: str | None = request.META.get("REMOTE_ADDR")
    try:
        hop = [*hops, peer or ""][-1 - settings.MOOT_PROXIES].strip()
        if found := _WITH_PORT.fullmatch(hop):
            hop = found[1] or found[2]
        return str(ipaddress.ip_address(hop))
    except (IndexError, ValueError):
        return peer


def paused(request: HttpRequest, response: HttpResponse, credentials: Any) -> HttpResponse:
    minutes = round(settings.AXES_COOLOFF_TIME.total_seconds() / 60)
    message = (
        f"There were {settings.AXES_FAILURE_LIMIT} failed sign-ins for this name from your "
        f"address. Try again in {minutes} minutes, or ask an admin to unlock it."
    )
    context = {"title": "Sign-in is paused", "message": message}
    return render(request, "error.html", context, status=429)
