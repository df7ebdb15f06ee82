"""What the audits have found about each drawn case. It is worked out whenever it is asked for."""

from collections import defaultdict
from dataclasses import dataclass
from enum import StrEnum

from django.db.models import QuerySet

from moderation.models import Case, CaseSet, Decision, Run
from training.audits.decisions import real_decisions
from training.models import Draw


class State(StrEnum):
    UNAUDITED = "unaudited"
    AGREED = "agreed"  # It has no key, and every auditor gave the verdict of every real decision.
    CONTESTED = "contested"  # It waits for a ruling.
    KEYED = "keyed"  # By a ruling or an import.


@dataclass(frozen=True)
class Finding:
    state: State
    verdict: str = ""  # The right answer. Empty unless it is agreed or keyed.
    clause: str = ""
    audited: tuple[str, ...] = ()  # The auditors' verdicts.


def findings(case_set: CaseSet, draws: QuerySet[Draw]) -> dict[int, Finding]:
    """By the case's id."""
    drawn, game = draws.values("case"), case_set.game
    again = Decision.objects.filter(case__in=drawn, episode__run__purpose=Run.Purpose.AUDIT)
    audited, real = _verdicts(again), _verdicts(real_decisions(case_set).filter(case__in=drawn))
    found = {}
    for case, key in Case.objects.filter(pk__in=drawn).values_list("pk", "revision__answer_key"):
        given = tuple(audited[case])
        if expected := game.expected_in(key):
            found[case] = Finding(State.KEYED, *expected[0], audited=given)
        elif not given:
            found[case] = Finding(State.UNAUDITED)
        elif len({*given, *real[case]}) == 1:
            found[case] = Finding(State.AGREED, given[0], audited=given)
        else:
            found[case] = Finding(State.CONTESTED, audited=given)
    return found


def _verdicts(decisions: QuerySet[Decision]) -> dict[int, list[str]]:
    by_case = defaultdict(list)
    for case, action in decisions.order_by("pk").values_list("case", "action"):
        by_case[case].append(action)
    return by_case
