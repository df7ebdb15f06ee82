"""What a viewer's socket receives: behaviour and flags, and the roles only in the last update."""

from functools import lru_cache
from typing import Any
from uuid import UUID

from django.db.models import F
from pydantic_core import to_json

from moot.lib.streams.updates import Stream
from players.models import User
from simulation.engine import TACTICS, Events
from simulation.engine.describing import readable, sample
from simulation.engine.texts import Texts
from simulation.engine.world.tactics import BURST
from simulation.live.banks import texts_of
from simulation.live.slices import group_of
from simulation.models import Reveal, Review, Simulation, Update

_FEED_POSTS = 12
_POST_FIELDS = {"id": "post_id", "author": "account_id", "topic": "topic", "text": "text"}
_MOVE_FIELDS = ("step", "account_id", "action", "params", "reasoning", "unparsed")


class SimulationStream(Stream):
    @property
    def _pk(self) -> UUID:
        pk: UUID = self.scope["url_route"]["kwargs"]["pk"]
        return pk

    def group(self) -> str:
        return group_of(self._pk)

    def latest(self, user: User) -> int | None:
        visible = Simulation.objects.visible_to(user).filter(pk=self._pk)
        return visible.values_list("latest", flat=True).first()

    def frame(self, number: int) -> str:
        return frame(self._pk, number)


@lru_cache(maxsize=32)  # An update never changes, and its viewers all ask for it at once.
def frame(pk: UUID, number: int) -> str:
    update = Update.objects.annotate(bank=F("simulation__bank")).get(simulation=pk, number=number)
    events, texts = update.events, texts_of(update.bank)
    content = {
        name: getattr(update, name) for name in ("number", "step", "status", "speed", "error")
    }
    reviews = Review.objects.filter(simulation=pk, update_number=number)
    content["reviews"] = list(reviews.values("step", "flags", "reasoning", "unparsed"))
    content["steps"] = _steps(events, texts) if events else []
    if update.status == Simulation.Status.FINISHED:
        reveal = Reveal.objects.get(pk=pk)
        content["reveal"] = {
            "propagandists": reveal.propagandists,
            "amplifiers": reveal.amplifiers,
            "moves": _moves(reveal.moves),
        }
    return to_json(content).decode()


def _moves(moves: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A move to a tactic also says what that means, and whether it was a change."""
    shown, in_use = [], BURST
    for move in moves:
        shown.append({name: move[name] for name in _MOVE_FIELDS})
        if tactic := TACTICS.get(move["action"]):
            shown[-1] |= {"tactic": tactic.meaning, "is_change": move["action"] != in_use}
            in_use = move["action"]
    return shown


def _steps(events: Events, texts: Texts) -> list[dict[str, Any]]:
    return [
        {
            "step": step.first,
            "first_post": step.first_post,
            "authors": step.posts["author"].tolist(),
            "citers": step.citations["account"].tolist(),
            "cited": step.citations["post"].tolist(),
            "burned": step.burns["account"].tolist(),
            "feed": [
                {name: p[field] for name, field in _POST_FIELDS.items()}
                for p in readable(sample(step.posts, _FEED_POSTS), texts)
            ],
        }
        for step in events.by_step()
    ]
