"""Every error has one shape, whatever raised it."""

from http import HTTPStatus
from typing import Any

import ninja.errors
from django.conf import settings
from django.core import exceptions
from django.forms import BaseForm
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from pydantic import BaseModel, Field

from moot.lib import outages

_HOW = "Send a token from /account/tokens/ or `moot token` as `Authorization: Bearer TOKEN`."
_CODES = {413: "too_large", 422: "invalid"}  # Python's names for these depend on its version.


class Fault(BaseModel):
    field: str = Field(description="Empty where no one field is at fault.")
    message: str


class Error(BaseModel):
    code: str = Field(description="Such as unauthorized, forbidden, not_found or invalid.")
    message: str
    faults: list[Fault]


def answers(success: Any, status: int = 200) -> dict[Any, Any]:
    """A route's `response`."""
    return {status: success, frozenset({400, 401, 403, 404, 413, 422, 503}): Error}


def check(form: BaseForm, **names: str) -> None:
    """`names` gives the request's name for a field that the form names otherwise."""
    if faults := form.errors.as_data():
        raise exceptions.ValidationError({names.get(k, k): causes for k, causes in faults.items()})


def error(status: int, message: str, faults: list[Fault] | None = None) -> HttpResponse:
    code = _CODES.get(status, HTTPStatus(status).name.lower())
    body = Error(code=code, message=message, faults=faults or [])
    response = JsonResponse(body.model_dump(), status=status)
    if status == HTTPStatus.UNAUTHORIZED:
        response["WWW-Authenticate"] = "Bearer"
    return response


def explain(request: HttpRequest, failure: Any) -> HttpResponse:
    match failure:
        case ninja.errors.ValidationError():
            return _invalid([(_field(each["loc"]), each["msg"]) for each in failure.errors])
        case exceptions.ValidationError():
            by_field = getattr(failure, "message_dict", None) or {"": failure.messages}
            return _invalid([(k.replace("__all__", ""), m) for k, v in by_field.items() for m in v])
        case ninja.errors.AuthenticationError():
            return error(401, f"The token is missing, unknown or revoked. {_HOW}")
        case exceptions.PermissionDenied():
            return error(403, str(failure))
        case Http404():
            return error(404, "There is nothing of yours at this address.")
        case exceptions.RequestDataTooBig():
            return error(413, f"A request may hold {settings.DATA_UPLOAD_MAX_MEMORY_SIZE:,} bytes.")
        case ninja.errors.HttpError(__cause__=exceptions.RequestDataTooBig()):
            return explain(request, failure.__cause__)
        case ninja.errors.HttpError():
            return error(failure.status_code, str(failure))
        case exceptions.SuspiciousOperation() | exceptions.BadRequest():
            return error(400, "The request could not be read.")
    return error(*outages.answer(failure, "A request to the API"))


def _field(location: Any) -> str:
    """Without the names of the request's part and of the view's argument."""
    parts = [str(part) for part in location[1:]]
    return ".".join(parts[1:] if len(parts) > 1 else parts)


def _invalid(causes: list[tuple[str, str]]) -> HttpResponse:
    message = " ".join(f"{field}: {cause}" if field else cause for field, cause in causes[:10])
    return error(422, message, [Fault(field=field, message=cause) for field, cause in causes[:100]])
