"""Disputes, and the one list of keys that curators should look at again."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Count, F, Q, QuerySet

from moderation import secrecy
from moderation.models import Case, Decision
from moderation.regrading import graded, released
from players.links import players_of
from players.models import Player, User
from training.models import Dispute, Ruling

FEWEST_PEOPLE = 3


@dataclass
class Doubt:
    """A post whose key is disputed, or that most people answer otherwise."""

    case_id: int
    position: int
    disputes: int = 0
    against: int = 0  # People whose first answer was not the key's, where that is most of them.
    people: int = 0
    case: Any = None

    @property
    def post(self) -> dict[str, Any]:
        posts: list[dict[str, Any]] = self.case.revision.posts
        return posts[min(self.position, len(posts) - 1)]


def dispute(*, decision: Decision, reason: str) -> Dispute:
    """A second dispute of the same decision returns the first."""
    return Dispute.objects.get_or_create(decision=decision, defaults={"reason": reason})[0]


def made_by(user: User) -> QuerySet[Dispute]:
    """Without those on posts that are sealed from them."""
    own = Dispute.objects.filter(decision__player__in=players_of(user))
    shown = own.exclude(decision__case__in=secrecy.sealed_cases(user))
    return shown.select_related("decision__case__case_set", "ruling")


def waiting_on(case_id: int, position: int = 0) -> QuerySet[Dispute]:
    on_the_post = Dispute.objects.filter(decision__case=case_id, decision__position=position)
    return on_the_post.filter(ruling=None).select_related("decision__player").order_by("pk")


def first_answers() -> QuerySet[Decision]:
    """People's first attempts, where they gave a verdict and may know their result."""
    firsts = Decision.objects.filter(attempt=1, player__kind=Player.Kind.HUMAN)
    return released(firsts).exclude(action="")


def doubts() -> list[Doubt]:
    """Disputed keys first, then those that most people miss. A ruling takes a key off the list,
    until it is disputed again."""
    tallies = (
        graded(first_answers().filter(case__retired=False))
        .values_list("case", "position")
        .annotate(people=Count("pk"), against=Count("pk", filter=Q(right=False)))
        .filter(people__gte=FEWEST_PEOPLE, people__lt=2 * F("against"))
    )
    settled = set(Ruling.objects.values_list("case", "position"))
    found = {
        (case, at): Doubt(case, at, against=against, people=people)
        for case, at, people, against in tallies
        if (case, at) not in settled
    }
    waiting = Dispute.objects.filter(ruling=None).values_list(
        "decision__case", "decision__position"
    )
    for case, at, count in waiting.annotate(Count("pk")):
        found.setdefault((case, at), Doubt(case, at)).disputes = count
    return sorted(
        found.values(),
        key=lambda d: (-d.disputes, -d.against / (d.people or 1), -d.people, d.case_id, d.position),
    )


def with_cases(page: list[Doubt]) -> list[Doubt]:
    cases = Case.objects.select_related("case_set", "revision").in_bulk([d.case_id for d in page])
    for doubt in page:
        doubt.case = cases[doubt.case_id]
    return page
