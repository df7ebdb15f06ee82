"""The errors that audits found in a person's decisions, and the cases that drills keep back."""

from typing import Any

from django.db.models import Exists, Min, OuterRef, QuerySet

from moderation import secrecy
from moderation.models import Case, CaseSet, Decision
from players.links import players_of
from players.models import User
from training.audits.decisions import real_decisions
from training.audits.findings import findings
from training.models import Draw, Ruling
from training.progress.history import Answer

_MOST_DRAWS = 500  # In a set. It keeps the home page as quick after years of audits.
_NEWEST_CASES = 10_000


def audited_errors(user: User) -> list[Answer]:
    """Each counts from when it was found, so that practice before then does not settle it."""
    theirs = players_of(user)
    drawn_from = CaseSet.objects.filter(
        pk__in=theirs.exclude(user=user).values("runs__case_set"), audits__isnull=False
    )
    sets = drawn_from.select_related("policy__current").distinct()
    return [error for case_set in sets for error in _errors_in(case_set, user, theirs)]


def _errors_in(case_set: CaseSet, user: User, theirs: QuerySet[Any]) -> list[Answer]:
    decided = real_decisions(case_set).filter(case=OuterRef("case"), player__in=theirs)
    own = Draw.objects.filter(Exists(decided), audit__case_set=case_set)
    keyed = own.filter(case__revision__answer_key__isnull=False)  # An agreed case has no error.
    shown = keyed.exclude(case__in=secrecy.sealed_cases(user)).order_by("-pk")
    draws = Draw.objects.filter(pk__in=list(shown.values_list("pk", flat=True)[:_MOST_DRAWS]))
    times = draws.values_list("case", "case__revision__created_at").annotate(
        Min("audit__created_at")
    )
    found_at = {case: max(keyed_at, drawn_at) for case, keyed_at, drawn_at in times}
    answers = (
        Answer(
            case_set,
            found_at[case],
            topic=found.clause or found.verdict,
            verdict=each.verdict,
            key_verdict=found.verdict,
            clause=each.clause,
            confidence=None,
            stored_error="",
            is_audited=True,
        )
        for case, found in (findings(case_set, draws) if found_at else {}).items()
        for each in found.real
        if found.is_settled and each.person == user.player.pk
    )
    return [each for each in answers if not each.right]


def worth_drilling(cases: QuerySet[Case], case_set: CaseSet) -> QuerySet[Case]:
    """An audited set grows every week, so a drill looks only at its drawn and its newest cases."""
    ids = case_set.cases.order_by("-pk").values_list("pk", flat=True)
    if not (case_set.audits.exists() and (too_old := ids[_NEWEST_CASES:].first())):
        return cases
    drawn = Draw.objects.filter(audit__case_set=case_set).values("case")
    return cases.filter(pk__in=drawn.union(ids.filter(pk__gt=too_old).order_by()))


def still_to_audit(user: User) -> QuerySet[Any]:
    """The ids of cases that they may yet be dealt as an auditor. A drill would show the keys."""
    decided = Decision.objects.filter(case=OuterRef("case"), player__in=players_of(user))
    ruled = Ruling.objects.filter(case=OuterRef("case"))
    waiting = Draw.objects.filter(audit__auditors=user, audit__closed_at=None)
    return waiting.filter(~Exists(decided), ~Exists(ruled)).values("case")
