"""Choosing an assignment's cases."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef, Q, QuerySet

from moderation import disclosures
from moderation.fingerprints import digest_of_post
from moderation.models import Case, CaseSet, Decision, Run, Seal
from moderation.models.exams import with_copies
from moderation.threads import wordings
from precedents.models import Precedent
from precedents.sameness import deciding
from training.models import Assignment

_SPARE_CANDIDATES = 1000


def draw(
    assignment: Assignment, length: int, difficulty: str, reuse_kept: bool
) -> tuple[list[int], list[int]]:
    """Its plan, and a reserve with one case for each sensitive one, which a person may skip."""
    case_set, people = assignment.case_set, [each.pk for each in assignment.assignees()]
    cases: Any = _for_an_exam(case_set) if assignment.is_exam else case_set.cases.for_practice()
    if difficulty:
        cases = cases.filter(difficulty=difficulty)
    keyless = Q(revision__answer_key__isnull=True)
    cases = cases.annotate(keyless=keyless).alias(seen=disclosures.seen_by(people))
    if assignment.is_exam:
        if not reuse_kept:
            cases = cases.exclude(Q(for_exams=True) | Q(case_set__for_exams=True), seen=True)
        cases = cases.order_by("seen", "-for_exams", "?")
    else:
        decided = Decision.objects.filter(case=OuterRef("pk"), player__user__in=people)
        cases = cases.order_by("keyless", Exists(decided), "seen", "?")
    columns = cases.values_list("pk", "keyless", "revision__posts", named=True)
    rows = list(columns[: length + _SPARE_CANDIDATES])
    if assignment.is_exam:
        rows = _new_posts_only(rows)
    if not rows:
        raise ValidationError(
            f"{case_set} has no such case. An exam needs cases with a key that are not "
            "precedents, not in an open assignment or a calibration round, and not kept cases "
            "whose answers these people may have seen."
            if assignment.is_exam
            else f"{case_set} has no such case that is free for practice."
        )
    plan, rest = rows[:length], rows[length:]
    rest.sort(key=lambda row: (row.keyless, _is_sensitive(row)))
    reserve = rest[: sum(map(_is_sensitive, plan))]
    return [row.pk for row in plan], [row.pk for row in reserve]


def _is_sensitive(row: Any) -> bool:
    return any(post["sensitive"] for post in row.revision__posts)


def _new_posts_only(rows: list[Any]) -> list[Any]:
    """Without the cases that a precedent decides word for word, or that repeat an earlier one."""
    texts = [
        [each for post in row.revision__posts for each in wordings(post["text"], post["metadata"])]
        for row in rows
    ]
    precedents = deciding(set().union(*texts))
    kept: dict[tuple[int, ...], Any] = {}
    for row, own in zip(rows, texts, strict=True):
        if not any(map(precedents.get, own)):
            kept.setdefault(tuple(map(digest_of_post, row.revision__posts)), row)
    return list(kept.values())


def _for_an_exam(case_set: CaseSet) -> QuerySet[Case]:
    """Leaves out cases whose key a precedent or an open assignment or round would give away."""
    public = Precedent.objects.exclude(status=Precedent.Status.DRAFT)
    practice = Assignment.objects.filter(mode=Run.Mode.PRACTICE, closed_at=None)
    assigned = {pk for plan, more in practice.values_list("plan", "reserve") for pk in plan + more}
    shown = Case.objects.filter(Q(own_precedent__in=public) | Q(pk__in=assigned))
    sealed = Seal.objects.exclude(kind=Seal.Kind.SELF_STARTED).covered()
    keyed = case_set.cases.live().filter(revision__answer_key__isnull=False)
    return keyed.exclude(pk__in=with_copies(shown)).exclude(pk__in=sealed)
