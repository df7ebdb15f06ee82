"""The environments that are served. Each is at /envs/NAME, and the first is also at the root."""

from functools import partial

from moderation.play import GAMES
from moot.gateway.cases import CaseSession, ResetArguments
from moot.gateway.infonet import InfoNetReset, InfoNetSession
from moot.gateway.protocol import ProtocolError
from moot.gateway.sessions import Environment
from simulation.engine.messages import InfoNetAction, InfoNetObservation, InfoNetState


def _of_task(task: str, description: str) -> Environment:
    game = GAMES[task]
    session = partial(CaseSession, task)
    return Environment(
        task, description, ResetArguments, game.action, game.observation, game.state, session
    )


ENVIRONMENTS = [
    _of_task("review", "Search the precedents, then decide a reported post or an appeal."),
    _of_task("triage", "Approve, flag or block a message, or each message of a queue."),
    _of_task("label", "Give a message one of a team's own labels."),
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
