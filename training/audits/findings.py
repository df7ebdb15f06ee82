"""What the audits have found about each drawn case. It is worked out whenever it is asked for.

A case has one finding, however many audits drew it.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from django.db.models import Max, Q, QuerySet

from moderation.models import Case, CaseSet, Decision, Run
from players.links import person
from players.models import User
from training.audits.decisions import real_decisions
from training.models import Draw, Ruling


class State(StrEnum):
    # It has no key and lacks an auditor's answer. An early disagreement waits too, or the cases
    # that count first would be the wrong ones.
    UNAUDITED = "unaudited"
    AGREED = "agreed"  # It has no key, and the auditors agree with each other and every decision.
    CONTESTED = "contested"  # It has no key, and waits for a ruling.
    KEYED = "keyed"  # By a ruling or an import, whether or not anyone has audited it.


class Answer(NamedTuple):
    decision: int
    person: int  # A player's `person_id`.
    verdict: str
    clause: str


@dataclass(frozen=True)
class Finding:
    state: State
    verdict: str = ""  # The right answer. Empty unless it is agreed or keyed.
    clause: str = ""
    real: tuple[Answer, ...] = ()
    answers: tuple[Answer, ...] = ()  # The auditors', one for each person.
    lacking: int = 0  # How many more of them an open audit asks for.
    # An auditor disagrees with a key on which nobody has ruled. It counts until someone does.
    is_challenged: bool = False

    @property
    def audited(self) -> tuple[str, ...]:
        return tuple(each.verdict for each in self.answers)

    @property
    def needs_ruling(self) -> bool:
        return self.state == State.CONTESTED or self.is_challenged

    @property
    def is_settled(self) -> bool:
        """Whether those who made the real decisions may see it."""
        return bool(self.verdict) and not self.is_challenged

    def was_decided_by(self, user: User | None) -> bool:
        return user is not None and any(each.person == user.player.pk for each in self.real)


def auditors_decisions() -> QuerySet[Decision]:
    return Decision.objects.filter(episode__run__purpose=Run.Purpose.AUDIT)


def findings(case_set: CaseSet, draws: QuerySet[Draw]) -> dict[int, Finding]:
    """By the case's id."""
    drawn, game = draws.values("case"), case_set.game
    real = _answers(real_decisions(case_set).filter(case__in=drawn))
    again = _answers(auditors_decisions().filter(case__in=drawn))
    ruled = set(Ruling.objects.filter(case__in=drawn, position=0).values_list("case", flat=True))
    keys = dict(Case.objects.filter(pk__in=drawn).values_list("pk", "revision__answer_key"))
    asked_for = Max("audit__auditors_per_case", filter=Q(audit__closed_at=None), default=0)
    terms = Draw.objects.filter(case__in=drawn).values_list("case").annotate(wanted=asked_for)

    def all_fit(answers: tuple[Answer, ...], key: str) -> bool:
        return all(a.verdict == key or game.is_right(case_set, a.verdict, key) for a in answers)

    found = {}
    for case, wanted in terms:
        # A link that is made afterwards can show that someone audited their own decision.
        deciders = {each.person for each in real[case]}
        given = tuple({a.person: a for a in again[case] if a.person not in deciders}.values())
        decided = tuple(real[case])
        lacking = max(0, wanted - len(given))
        state, verdict, clause, is_challenged = State.CONTESTED, "", "", False
        if expected := game.expected_in(keys.get(case)):
            state, (verdict, clause) = State.KEYED, expected[0]
            lacking = 0 if case in ruled else lacking
            is_challenged = not (lacking or case in ruled or all_fit(given, verdict))
        elif lacking or not given:
            state = State.UNAUDITED
        elif all_fit(given + decided, given[0].verdict):
            state, verdict = State.AGREED, given[0].verdict
            clause = usual_clause(given) or usual_clause(decided)
        found[case] = Finding(state, verdict, clause, decided, given, lacking, is_challenged)
    return found


def usual_clause(answers: tuple[Answer, ...]) -> str:
    """The one that most of them cite, and of several such the earliest."""
    cited = Counter(each.clause for each in answers if each.clause)
    return max(cited, key=cited.__getitem__, default="")


def _answers(decisions: QuerySet[Decision]) -> dict[int, list[Answer]]:
    """One without a verdict is missing, as a skip is."""
    given = decisions.filter(position=0).exclude(action="")
    by_case = defaultdict(list)
    for case, *answer in sorted(given.values_list("case", "pk", person(), "action", "clause")):
        by_case[case].append(Answer(*answer))
    return by_case
