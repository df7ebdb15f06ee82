"""The environments that are served: one for each task, and InfoNet."""

from functools import partial

from moderation.games.base import Game
from moderation.games.registry import all_games
from moot.gateway import infonet
from moot.gateway.cases import CaseSession, ResetArguments
from moot.gateway.protocol import ProtocolError
from moot.gateway.sessions import Environment


def _of_game(game: Game) -> Environment:
    models = (ResetArguments, game.action, game.observation, game.state)
    return Environment(game.name, game.description, *models, partial(CaseSession, game))


ENVIRONMENTS = {each.name: each for each in [*map(_of_game, all_games()), infonet.ENVIRONMENT]}
AT_THE_ROOT = next(iter(ENVIRONMENTS.values()))
BASE_PATHS = {"": AT_THE_ROOT} | {f"envs/{name}/": each for name, each in ENVIRONMENTS.items()}


def unknown_route() -> ProtocolError:
    bases = ", ".join(f"/envs/{name}" for name in ENVIRONMENTS)
    routes = "ws, reset, step, state, health, schema, metadata, mcp and openapi.json"
    return ProtocolError("SESSION_ERROR", 404, f"The base URLs are {bases}. Each has {routes}.")
