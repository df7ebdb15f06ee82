"""Tells the log which request is under way, and records every file that a view gives out."""

from collections.abc import Callable
from typing import Any, TypeVar
from uuid import UUID

from django.http import HttpRequest, HttpResponseBase

from moot.lib import origins
from players.activity.log import Detail, record
from players.activity.models import Kind

_Next = Callable[[HttpRequest], HttpResponseBase]
_Response = TypeVar("_Response", bound=HttpResponseBase)


def record_activity(get_response: _Next) -> _Next:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        with origins.within(origins.Origin(request)):
            response = get_response(request)
            is_file = response.get("Content-Disposition", "").startswith("attachment")
            if is_file and request.method != "HEAD":  # No byte has been sent yet.
                record(Kind.EXPORTED, **_ids_in(request) | getattr(response, "activity", {}))
        return response

    return middleware


def described(download: _Response, **details: Detail) -> _Response:
    """Adds to a download's entry what its address does not say, such as `set=case_set.pk`."""
    download.activity = details  # type: ignore[attr-defined]
    return download


def _ids_in(request: HttpRequest) -> dict[str, Any]:
    """Any other part of an address may be a name."""
    parts = request.resolver_match.kwargs if request.resolver_match else {}
    ids = {name: value for name, value in parts.items() if isinstance(value, int | UUID)}
    return {name: str(value) if isinstance(value, UUID) else value for name, value in ids.items()}
