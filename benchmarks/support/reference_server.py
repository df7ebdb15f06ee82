"""OpenEnv's own server around an environment that stores and computes nothing."""

import socket
from typing import Any

import uvicorn
from openenv.core.env_server import Action, Environment, Observation, State, create_app


class _Action(Action):  # type: ignore[misc]
    action_type: str
    query: str = ""
    reason: str = ""
    clause: str = ""


class _Observation(Observation):  # type: ignore[misc]
    post_content: str = "A post."


class _Nothing(Environment):  # type: ignore[misc]
    SUPPORTS_CONCURRENT_SESSIONS = True

    def reset(self, **arguments: Any) -> _Observation:
        return _Observation()

    def step(self, action: _Action, **arguments: Any) -> _Observation:
        return _Observation(reward=0.0, done=action.action_type != "retrieve_precedents")

    @property
    def state(self) -> Any:
        return State()


if __name__ == "__main__":
    app = create_app(_Nothing, _Action, _Observation, max_concurrent_envs=64)
    listener = socket.create_server(("127.0.0.1", 0))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    print(f"http://127.0.0.1:{listener.getsockname()[1]}/", flush=True)
    uvicorn.Server(uvicorn.Config(app, log_level="critical")).run(sockets=[listener])
