"""The environments that are served. Each is at /envs/NAME, and the first is also at the root."""

from functools import partial

from moderation.games.base import Game
from moderation.games.registry import all_games
from moot.gateway.cases import CaseSession, ResetArguments
from moot.gateway.infonet import InfoNetReset, InfoNetSession
from moot.gateway.protocol import ProtocolError
from moot.gateway.sessions import Environment
from simulation.engine.messages import InfoNetAction, InfoNetObservation, InfoNetState


def _of_task(game: Game) -> Environment:
    session = partial(CaseSession, game.name)
    return Environment(
        game.name,
        game.description,
        ResetArguments,
        game.action,
        game.observation,
        game.state,
        session,
    )


ENVIRONMENTS = [
    *map(_of_task, all_games()),
    Environment(
        "infonet",
        "Watch a social network, and flag the accounts that run a coordinated campaign.",
        InfoNetReset,
        InfoNetAction,
        InfoNetObservation,
        InfoNetState,
        InfoNetSession,
    ),
]
BASE_PATHS = {"": ENVIRONMENTS[0], **{f"envs/{each.name}/": each for each in ENVIRONMENTS}}


def unknown_route() -> ProtocolError:
    bases = ", ".join(f"/envs/{each.name}" for each in ENVIRONMENTS)
    routes = "ws, reset, step, state, health, schema, metadata, mcp and openapi.json"
    return ProtocolError("SESSION_ERROR", 404, f"The base URLs are {bases}. Each has {routes}.")
