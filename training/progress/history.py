"""A person's latest decisions, without those whose results are still hidden from them."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.db.models import QuerySet

from moderation import secrecy
from moderation.games.registry import verdict_name
from moderation.models import CaseSet, Decision, Episode, Run
from moderation.regrading import CURRENT, graded
from moderation.rules.errors import ErrorKind
from players.models import User
from precedents.models import Policy

# These keep a page as quick after years of work as after a month.
MOST_RUNS, MOST_DECISIONS = 500, 2000


class Answer(NamedTuple):
    """A decision beside its key. `topic` is the key's clause, or its label where it names none."""

    case_set: CaseSet
    at: datetime
    topic: str
    verdict: str
    key_verdict: str
    clause: str
    confidence: float | None
    stored_error: str
    episode: UUID | None = None
    is_audited: bool = False  # It is a real decision, and `at` is when an audit found it wrong.

    @property
    def right(self) -> bool:
        return self.case_set.game.is_right(self.case_set, self.verdict, self.key_verdict)

    @property
    def marks_by_topic(self) -> dict[str, bool]:
        marks = self.case_set.game.marks_by_topic(self.topic, self.verdict, self.key_verdict)
        return {topic: right for topic, right in marks.items() if not (right and self.is_audited)}

    @property
    def cites_another_clause(self) -> bool:
        return self.topic != self.key_verdict and self.clause not in {"", self.topic}

    @property
    def error(self) -> str:
        if not self.verdict:  # The reason for a missing verdict does not depend on the key.
            return self.stored_error or ErrorKind.INVALID
        game = self.case_set.game
        if not self.right:
            return game.error_in(self.case_set, self.verdict, self.key_verdict) or ""
        return ErrorKind.WRONG_CLAUSE if game.grades_clause and self.cites_another_clause else ""


@dataclass(frozen=True)
class History:
    user: User
    runs: dict[int, int]  # Run id to set id, the latest run first.
    sets: dict[int, CaseSet]
    began: dict[int, datetime]  # Policy id to the start of the first of those runs under it.

    @classmethod
    def of(cls, user: User) -> "History":
        own = Run.objects.filter(player=user.player)
        shown = own.exclude(pk__in=own.withholding()).order_by("-pk")
        latest = list(shown.values_list("pk", "case_set", "started_at")[:MOST_RUNS])
        runs = {run: case_set for run, case_set, _ in latest}
        sets = CaseSet.objects.select_related("policy__current").in_bulk(set(runs.values()))
        return cls(user, runs, sets, {sets[case_set].policy_id: at for _, case_set, at in latest})

    def answers(self, *, key: str = CURRENT, repeats_too: bool = False) -> list[Answer]:
        """The oldest first."""
        decisions = self._decisions() if repeats_too else self._decisions().filter(attempt=1)
        latest = decisions.order_by("-decided_at", "-pk").values("pk")[:MOST_DECISIONS]
        rows = graded(Decision.objects.filter(pk__in=latest), key).order_by("decided_at", "pk")
        columns = ("decided_at", "topic", "action", "key_verdict", "clause", "confidence", "error")
        return [
            Answer(self.sets[case_set], *rest)
            for case_set, *rest in rows.values_list("episode__run__case_set", *columns, "episode")
        ]

    def cut_note(self) -> str:
        """A sentence for the page, if `answers` may have left out older decisions."""
        if self._decisions().filter(attempt=1).order_by()[MOST_DECISIONS:].exists():
            return f"This covers your latest {MOST_DECISIONS:,} first attempts."
        return f"This covers your latest {MOST_RUNS} runs." if len(self.runs) == MOST_RUNS else ""

    def _decisions(self) -> QuerySet[Decision]:
        # Through the runs, since no index of decisions starts with the player.
        own = Decision.objects.filter(episode__run__in=list(self.runs))
        ended = own.exclude(episode__status=Episode.Status.OPEN)  # Also a queue that was cut short.
        return ended.exclude(case__in=secrecy.sealed_cases(self.user))


def title_of(policy: Policy, topic: str, labels: Collection[str] = ()) -> str:
    titles = policy.current.titles if policy.current else {}
    return titles.get(topic) or verdict_name(topic, labels)
