"""Reading agents' messages, and the errors that answer bad ones."""

from typing import Any, Protocol, TypeVar

import pydantic
from django.conf import settings
from django.core.exceptions import ValidationError
from pydantic_core import from_json

from moot.lib import outages
from moot.lib.json_values import is_deeper


class _Playable(Protocol):
    @property
    def is_open(self) -> bool: ...


_Episode = TypeVar("_Episode", bound=_Playable)
_Model = TypeVar("_Model", bound=pydantic.BaseModel)


class ProtocolError(Exception):
    """`code` is for the socket and `status` for HTTP. The stock client shows only the message."""

    def __init__(self, code: str, status: int, message: str, **extra: Any) -> None:
        super().__init__(message)
        self.code, self.status, self.message, self.extra = code, status, message, extra


class OutageError(ProtocolError):
    """The database or the disk has failed, and would fail the next request too."""


def invalid(message: str) -> ProtocolError:
    errors: list[dict[str, Any]] = [
        {"type": "value_error", "loc": [], "msg": message, "input": None}
    ]
    return ProtocolError("VALIDATION_ERROR", 422, message, errors=errors)


def out_of_turn(message: str) -> ProtocolError:
    return ProtocolError("EXECUTION_ERROR", 409, message)


def no_such_episode() -> ProtocolError:
    advice = "You have no such episode here. Use the base URL, token and episode_id of /reset."
    return ProtocolError("EXECUTION_ERROR", 404, advice)


def require_open(episode: _Episode | None) -> _Episode:
    if episode is None:
        raise out_of_turn("There is no episode yet. Call reset first.")
    if not episode.is_open:
        raise out_of_turn("This episode is over. Call reset to start another.")
    return episode


def as_protocol_error(error: Exception) -> ProtocolError:
    if isinstance(error, ProtocolError):
        return error
    if isinstance(error, ValidationError):
        return invalid(" ".join(error.messages))
    status, message = outages.answer(error, "An agent's request", retry="Send it again")
    kind = OutageError if status == 503 else ProtocolError
    return kind("EXECUTION_ERROR", 503, message)


def parse(raw: bytes) -> dict[str, Any]:
    if len(raw) > (limit := settings.MOOT_MAX_MESSAGE_BYTES):
        raise ProtocolError("VALIDATION_ERROR", 413, f"A message may have at most {limit:,} bytes.")
    depth = settings.MOOT_MAX_JSON_DEPTH
    too_deep = f"JSON may be nested at most {depth} levels deep."
    try:
        message = from_json(raw, allow_inf_nan=False)
    except ValueError as error:
        if "recursion limit" in str(error):
            raise invalid(too_deep) from None
        raise ProtocolError("INVALID_JSON", 422, f"This is not valid JSON: {error}.") from None
    if not isinstance(message, dict):
        raise invalid("Send a JSON object.")
    if raw.count(b"{") + raw.count(b"[") > depth and is_deeper(message, depth):
        raise invalid(too_deep)
    return message


def validate(model: type[_Model], data: Any) -> _Model:
    try:
        return model.model_validate(data)
    except pydantic.ValidationError as failure:
        errors = [
            {"type": e["type"], "loc": e["loc"], "msg": e["msg"], "input": repr(e["input"])[:200]}
            for e in failure.errors()[:10]
        ]
    causes = "; ".join(f"{'.'.join(map(str, e['loc']))[:60] or 'data'}: {e['msg']}" for e in errors)
    message = f"{causes}. The fields are: {', '.join(model.model_fields)}."
    raise ProtocolError("VALIDATION_ERROR", 422, message, errors=errors)


def validate_reset(model: type[_Model], arguments: dict[str, Any]) -> _Model:
    """They come flat or under `options`, and a null is the same as leaving one out."""
    options = arguments.get("options") or {}
    if not isinstance(options, dict):
        raise invalid("options must be an object.")
    given = {k: v for part in (options, arguments) for k, v in part.items() if v is not None}
    return validate(model, given)


def answer_mcp(request: Any) -> dict[str, Any]:
    """Moot has no MCP tools, and says so in JSON-RPC."""
    request = request if isinstance(request, dict) else {}
    if request.get("jsonrpc") != "2.0" or not isinstance(request.get("method"), str):
        return _mcp_error(-32600, "Send a JSON-RPC 2.0 request, with jsonrpc and method.")
    if request["method"] == "tools/list":
        return {"jsonrpc": "2.0", "id": request.get("id"), "result": {"tools": []}}
    return _mcp_error(-32601, "There are no tools here. Use reset and step.", request.get("id"))


def answer_raw_mcp(raw: bytes) -> dict[str, Any]:
    try:
        return answer_mcp(parse(raw))
    except ProtocolError as error:
        return _mcp_error(-32700 if error.code == "INVALID_JSON" else -32600, error.message)


def _mcp_error(code: int, message: str, request_id: Any = None) -> dict[str, Any]:
    error = {"code": code, "message": message, "data": None}
    return {"jsonrpc": "2.0", "id": request_id, "error": error}
