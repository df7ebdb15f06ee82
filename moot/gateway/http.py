"""The HTTP routes: discovery, and play that is tied together by `episode_id`."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path, re_path
from django.views.decorators.csrf import csrf_exempt
from pydantic_core import to_json

from moderation import play
from moot.gateway import discovery, protocol
from moot.gateway.callers import identify
from moot.gateway.environments import AT_THE_ROOT, BASE_PATHS, unknown_route
from moot.gateway.protocol import ProtocolError
from moot.gateway.sessions import Environment, Pending, Session

_Handler = Callable[[HttpRequest, Environment], Any]


def _reset(request: HttpRequest, environment: Environment) -> Any:
    session = environment.open(identify(request.headers))
    return _finish(session.reset(protocol.parse(_body(request) or b"{}")))


def _step(request: HttpRequest, environment: Environment) -> Any:
    session = environment.open(identify(request.headers))
    message = protocol.parse(_body(request))
    if not isinstance(message.get("action"), dict):
        raise protocol.invalid('Send {"episode_id": "...", "action": {...}}.')
    _resume(session, message.get("episode_id") or request.GET.get("episode_id"))
    if request_id := protocol.validate(discovery.StepOptions, message).request_id:
        return _step_once(session, message["action"], request_id)
    return _finish(session.step(message["action"]))


def _step_once(session: Session, action: dict[str, Any], request_id: str) -> Any:
    if not (first := session.result_of(request_id)):
        try:
            return _finish(session.step(action, request_id))
        except ProtocolError:  # The request that took the step first may be this very one.
            if not (first := session.result_of(request_id)):
                raise
    return _with_its_episode(first)


def _state(request: HttpRequest, environment: Environment) -> Any:
    session = environment.open(identify(request.headers))
    if "episode_id" in request.GET:
        _resume(session, request.GET["episode_id"])
    return session.state()


def _resume(session: Session, episode_id: Any) -> None:
    if not episode_id or not isinstance(episode_id, str):
        raise protocol.invalid("Give the episode_id that /reset returned.")
    session.resume(episode_id)


def _finish(pending: Pending) -> Any:
    if pending.move:
        play.commit([pending.move])
    return _with_its_episode(pending.reply())


def _with_its_episode(result: dict[str, Any]) -> dict[str, Any]:
    return {**result, "episode_id": result["observation"].episode_id}


def _body(request: HttpRequest) -> bytes:
    # One byte more than the limit is enough to refuse it.
    return request.read(settings.MOOT_MAX_MESSAGE_BYTES + 1)


_ROUTES: dict[str, tuple[str, _Handler]] = {
    "health": ("GET", lambda request, environment: {"status": "healthy"}),
    "metadata": ("GET", lambda request, environment: discovery.metadata(environment)),
    "schema": ("GET", lambda request, environment: discovery.schemas(environment)),
    "openapi.json": ("GET", lambda request, environment: discovery.openapi(environment)),
    "mcp": ("POST", lambda request, environment: protocol.answer_raw_mcp(_body(request))),
    "reset": ("POST", _reset),
    "step": ("POST", _step),
    "state": ("GET", _state),
}


def _view(method: str, handler: _Handler) -> Any:
    @csrf_exempt  # No cookie is read, so there is nothing to forge.
    @login_not_required
    def view(request: HttpRequest, environment: Environment = AT_THE_ROOT) -> HttpResponse:
        status, headers = 200, {"Cache-Control": "no-store"}
        try:
            if method and method != {"HEAD": "GET"}.get(request.method or "", request.method):
                headers["Allow"] = method
                raise ProtocolError("", 405, f"Use {method} here.")
            body = handler(request, environment)
        except Exception as failure:
            error = protocol.as_protocol_error(failure)
            status = error.status
            body = {"detail": error.extra.get("errors", error.message), "message": error.message}
        if status == 401:
            headers["WWW-Authenticate"] = "Bearer"
        return HttpResponse(to_json(body), "application/json", status, headers=headers)

    return view


def _unknown(request: HttpRequest, environment: Environment) -> Any:
    raise unknown_route()


urlpatterns: list[URLPattern] = [
    *(
        path(base + name, _view(method, handler), {"environment": environment})
        for base, environment in BASE_PATHS.items()
        for name, (method, handler) in _ROUTES.items()
    ),
    re_path("^envs/", _view("", _unknown)),
]
