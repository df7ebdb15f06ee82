"""InfoNet. Until a simulation has finished, nothing here shows a role."""

import json
from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.shortcuts import get_object_or_404
from ninja import Query, Router, Status
from pydantic import BaseModel, ConfigDict, Field

from moot.api.access import ApiRequest
from moot.api.errors import answers, check
from moot.api.evaluations import ModelIn
from moot.api.exports import a_file
from moot.api.pages import Page, Paging, each, page_of
from moot.lib.downloads.streaming import download, zipped
from research.exports.selection import Id, Name
from simulation import jobs
from simulation.live import play
from simulation.live.forms import StartForm
from simulation.live.records import episode_files
from simulation.models import Simulation, SimulationQuerySet

router = Router(tags=["Simulations"])
_Status = Literal["running", "paused", "waiting", "finished", "stopped", "abandoned"]


class SimulationIn(ModelIn):
    model_config = ConfigDict(json_schema_extra={"examples": [{"detector": "most-cited"}]})

    preset: Literal["classic", "crowd", "city"] = "classic"
    detector: Literal["me", "wait", "random", "most-cited", "synchrony", "learned", "model"] = (
        Field(description="With me, the token's owner plays it at its url.")
    )
    seed: int | None = Field(default=None, description="Secret and random by default.")
    parameters: dict[Name, Any] = Field(default={}, description="Changes, for researchers.")
    adversary: Literal["rule", "evasive", "model"] = Field(
        default="rule", description="The last two can change the whole campaign's tactic."
    )
    adversary_model: Name | None = None
    speed: Literal[0, 1, 2, 5, 10] = Field(default=0, description="Steps a second; 0 is unpaced.")


class Replies(BaseModel):
    """A reply that gave no answer counts as a wait."""

    reviews: int
    unparsed: int
    blocked: int = Field(description="Those of the unparsed that the provider's filter refused.")
    moves: int
    unparsed_moves: int
    blocked_moves: int


class SimulationOut(BaseModel):
    """The seed, the results and the replies are null until it has finished."""

    id: UUID
    url: str
    owner: str | None = Field(description="Who started it.")
    preset: str
    parameters: dict[str, Any]
    detector: str
    player_kind: str
    adversary: str
    batch_id: int | None
    status: str
    error: str
    warning: str = Field(description="About a model that is silent or failing just now.")
    step: int
    started_at: datetime
    ended_at: datetime | None
    seed: int | None
    reward: float | None
    precision: float | None
    recall: float | None
    f1: float | None
    steps_to_detection: float | None
    reach: int | None = Field(description="The amplifiers' citations of the propagandists' posts.")
    replies: Replies | None = Field(description="Null also where no model played.")


class SimulationFilters(Paging):
    preset: Name | None = None
    detector: Name | None = None
    status: _Status | None = None
    batch: Id | None = None


@router.get("simulations", response=answers(Page[SimulationOut]))
def list_simulations(request: ApiRequest, filters: Query[SimulationFilters]) -> Any:
    found = filters.matching(_visible(request), detector="player__name")
    return page_of(request, found, filters, each(_visible(request), _show), order="started_at")


@router.post("simulations", response=answers(SimulationOut, 202))
def start_simulation(request: ApiRequest, wanted: SimulationIn) -> Any:
    changes = "\n".join(f"{name}={json.dumps(value)}" for name, value in wanted.parameters.items())
    form = StartForm(wanted.model_dump(exclude_none=True) | {"param": changes}, request.auth)
    check(form, param="parameters")
    jobs.wake(simulation := form.start(speed=wanted.speed))
    return Status(202, _show(simulation))


@router.get("simulations/{id}", response=answers(SimulationOut))
def get_simulation(request: ApiRequest, id: UUID) -> Any:
    return _show(get_object_or_404(_visible(request), pk=id))


@router.post("simulations/{id}/abandon", response=answers(SimulationOut))
def abandon_simulation(request: ApiRequest, id: UUID) -> Any:
    """For its owner or an admin. It ends with no result."""
    play.abandon(simulation=get_object_or_404(_visible(request), pk=id), by=request.auth)
    return get_simulation(request, id)


@router.delete("simulations/{id}", response=answers(None, 204))
def delete_simulation(request: ApiRequest, id: UUID) -> Any:
    """For its owner or an admin."""
    play.delete(simulation=get_object_or_404(_visible(request), pk=id), by=request.auth)
    return Status(204, None)


@router.get("simulations/{id}/export", **a_file("application/zip"))
def export_simulation(request: ApiRequest, id: UUID) -> Any:
    if not (simulation := get_object_or_404(_visible(request), pk=id)).is_finished:
        raise PermissionDenied("Its files are hidden until it ends, as they show the roles.")
    return download(zipped(episode_files([simulation])), f"{id}.zip", "application/zip")


def _visible(request: ApiRequest) -> SimulationQuerySet:
    return Simulation.objects.visible_to(request.auth).with_players().select_related("owner")


def _show(simulation: Simulation) -> dict[str, Any]:
    return vars(simulation) | {
        "url": simulation.get_absolute_url(),
        "owner": simulation.owner and str(simulation.owner),
        "warning": simulation.warning,
        "replies": simulation.reply_counts,
        "detector": simulation.player.name,
        "player_kind": simulation.player.kind,
        "adversary": simulation.adversary_name,
        "seed": simulation.seed if simulation.is_finished else None,
    }
