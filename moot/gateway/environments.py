"""The environments that are served: one for each task, and InfoNet."""

from functools import partial

from django.urls import register_converter

from moderation.games.registry import TASKS, game_of
from moot.gateway import infonet
from moot.gateway.cases import CaseSession, ResetArguments
from moot.gateway.protocol import ProtocolError
from moot.gateway.sessions import Environment


def environment_named(name: str) -> Environment:
    if name == infonet.ENVIRONMENT.name:
        return infonet.ENVIRONMENT
    game = game_of(name)
    models = (ResetArguments, game.action, game.observation, game.state)
    return Environment(name, game.description, *models, partial(CaseSession, game))


def unknown_route() -> ProtocolError:
    bases = ", ".join(f"/envs/{name}" for name in _names())
    routes = "ws, reset, step, state, health, schema, metadata, mcp and openapi.json"
    return ProtocolError("SESSION_ERROR", 404, f"The base URLs are {bases}. Each has {routes}.")


def _names() -> list[str]:
    return [*TASKS, infonet.ENVIRONMENT.name]


class _Converter:
    regex = "[^/]+"

    def to_python(self, value: str) -> Environment:
        if value not in _names():
            raise ValueError(value)  # Django goes on to the next route.
        return environment_named(value)

    def to_url(self, value: Environment) -> str:
        return value.name


register_converter(_Converter, "environment")
BASE_PATHS = ("", "envs/<environment:environment>/")
AT_THE_ROOT = environment_named(_names()[0])
