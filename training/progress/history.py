"""What a person has decided lately, as far as they may know how it went."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.db.models import QuerySet

from moderation import secrecy
from moderation.models import CaseSet, Decision, Episode, Run
from moderation.regrading import CURRENT, graded
from moderation.rules.review import ErrorKind
from moderation.verdicts import error_in
from players.models import User
from precedents.models import Policy, verdict_name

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

    @property
    def right(self) -> bool:
        return self.verdict == self.key_verdict

    @property
    def cites_another_clause(self) -> bool:
        return self.topic != self.key_verdict and self.clause not in {"", self.topic}

    @property
    def error(self) -> str:
        if not self.verdict:  # No key changes why there was none.
            return self.stored_error or ErrorKind.INVALID
        if not self.right:
            return error_in(self.case_set, self.verdict, self.key_verdict) or ""
        in_review = self.case_set.task == CaseSet.Task.REVIEW
        return ErrorKind.WRONG_CLAUSE if in_review and self.cites_another_clause else ""


@dataclass(frozen=True)
class History:
    user: User
    runs: dict[int, int]  # With the id of each one's set, the latest first.
    sets: dict[int, CaseSet]
    began: dict[int, datetime]  # When the first of those runs under each policy did.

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
        """Says so where there may be more than `answers` gives."""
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
