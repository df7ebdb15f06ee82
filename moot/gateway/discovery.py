"""What an environment says about itself."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field, create_model
from pydantic.json_schema import models_json_schema

from moot import __version__
from moot.gateway.sessions import Environment

_PROTOCOL_VERSION = "1.0.0"


class StepOptions(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    request_id: str | None = Field(
        default=None,
        max_length=255,
        pattern=r"^[^\x00]*$",
        description="Sent again in the same episode, it gets its first result.",
    )


def metadata(environment: Environment) -> dict[str, Any]:
    return {
        "name": f"moot-{environment.name}",
        "description": environment.description,
        "version": __version__,
        "readme_content": None,
        "author": None,
        "documentation_url": None,
    }


def schemas(environment: Environment) -> dict[str, Any]:
    # The wire puts these two beside the observation, but validators merge them back in.
    observation = create_model(
        environment.observation.__name__,
        __base__=environment.observation,
        reward=(float | None, None),
        done=(bool, False),
    ).model_json_schema()
    return {
        "action": environment.action.model_json_schema(),
        "observation": observation,
        "reset_observation": observation,
        "state": environment.state.model_json_schema(),
    }


def openapi(environment: Environment) -> dict[str, Any]:
    step = create_model(
        "StepRequest", __base__=StepOptions, episode_id=(str, ...), action=(environment.action, ...)
    )
    result = create_model(
        "StepResult",
        episode_id=(str, ...),
        observation=(environment.observation, ...),
        reward=(float | None, ...),
        done=(bool, ...),
    )
    models: list[Any] = [environment.reset, step, result, environment.state]
    _, definitions = models_json_schema(
        [(model, "validation") for model in models], ref_template="#/components/schemas/{model}"
    )
    episode_id = {"name": "episode_id", "in": "query", "schema": {"type": "string"}}
    return {
        "openapi": "3.1.0",
        "info": {"title": f"Moot {environment.name}", "version": _PROTOCOL_VERSION},
        # Relative to this document: the validator wants the paths without their prefix.
        "servers": [{"url": "."}],
        "paths": {
            "/reset": {"post": _operation("Start an episode", result, environment.reset)},
            "/step": {"post": _operation("Take an action", result, step)},
            "/state": {
                "get": _operation("An episode's state", environment.state)
                | {"parameters": [episode_id]}
            },
            "/health": {"get": _operation("Whether the server is up")},
            "/metadata": {"get": _operation("The environment's name and description")},
            "/schema": {"get": _operation("JSON Schemas of the action, observation and state")},
            "/mcp": {"post": _operation("JSON-RPC 2.0, with no tools")},
        },
        "components": {
            "schemas": definitions["$defs"],
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
        "security": [{"token": []}, {}],
    }


def _operation(
    summary: str, reply: type[BaseModel] | None = None, request: type[BaseModel] | None = None
) -> dict[str, Any]:
    operation = {"summary": summary, "responses": {"200": {"description": "OK", **_json(reply)}}}
    return {**operation, "requestBody": _json(request)} if request else operation


def _json(model: type[BaseModel] | None) -> dict[str, Any]:
    schema = {"$ref": f"#/components/schemas/{model.__name__}"} if model else {"type": "object"}
    return {"content": {"application/json": {"schema": schema}}}
