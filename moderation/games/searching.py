"""A search of the precedents within an episode."""

from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError

from moderation import disclosures, secrecy
from moderation.models import Episode, Run, Step
from moderation.rules import review
from moderation.rules.rubric import Event
from moderation.rules.searches import RESULTS_PER_SEARCH, SEARCH_ACTION
from moderation.threads import wordings
from precedents.models import verdict_name
from precedents.search.index import Library, library_of


@dataclass(frozen=True)
class Search:
    query: str
    precedents: list[dict[str, Any]]
    conflict: str
    # None in an open exam, and where searches are not scored.
    points: float | None
    relevant: bool | None


def is_offered(episode: Episode) -> bool:
    """`Game.offers_search`, from the index in memory, since every step asks."""
    game, policy = episode.run.case_set.game, episode.run.case_set.policy_id
    return game.always_offers_search or (game.can_search and not library_of(policy).is_empty)


def search(episode: Episode, library: Library, query: str) -> list[dict[str, Any]]:
    """The best matches, except those already shown and those that would give away an answer."""
    if not query.strip():
        raise ValidationError("A search needs a query.")
    hidden = [each["id"] for each in found_in(episode)]
    post, own = episode.revision.posts[0], episode.case.own_precedent_id
    hidden += library.giving_away(wordings(post["text"], post["metadata"]), own)
    person = disclosures.person_behind(episode.run.player)
    hidden += secrecy.hidden_precedents(person, episode.run.case_set.policy_id)
    return library.show(library.search(query, limit=RESULTS_PER_SEARCH, exclude=hidden))


def found_in(episode: Episode) -> list[dict[str, Any]]:
    return [precedent for step in episode.history for precedent in step.precedents]


def searches(episode: Episode) -> list[Search]:
    return [
        _as_search(step, episode.run)
        for step in episode.history
        if step.action.get("action_type") == SEARCH_ACTION
    ]


def last_result(episode: Episode) -> str:
    """What an observation's message says of the latest search."""
    if not (done := searches(episode)):
        return ""
    conflict = f" CONFLICT: they disagree. {done[-1].conflict}." if done[-1].conflict else ""
    return f"Precedents found: {len(done[-1].precedents)}.{conflict} "


def _as_search(step: Step, run: Run) -> Search:
    labels, scored = run.case_set.labels, run.shows_feedback and bool(step.points)
    found = [(each["case_id"], each["decision"]) for each in step.precedents]
    sides = review.sides(found)
    named = [
        f"{verdict_name(verdict, labels)}: {', '.join(keys)}" for verdict, keys in sides.items()
    ]
    points = dict(step.points)
    return Search(
        query=step.action["query"],
        precedents=step.precedents,
        conflict="; ".join(named) if len(sides) > 1 else "",
        points=round(sum(points.values()), 6) if scored else None,
        relevant=Event.RELEVANT_SEARCH in points if scored else None,
    )
