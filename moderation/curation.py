"""Changes to cases."""

from collections.abc import Iterable
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction

from moderation.models import Case, CaseRevision, CaseSet, Post
from players.models import User
from precedents.curation import next_key, save_precedent
from precedents.models import Precedent


@transaction.atomic
def save_case(
    *, case: Case, post: dict[str, Any], other_precedents: Iterable[Precedent], by: User | None
) -> CaseRevision:
    """Store the case, and a new revision of it if a player would see a difference."""
    case_set = CaseSet.objects.select_for_update(no_key=True).get(pk=case.case_set_id)
    case.key = case.key or next_key(case_set.cases.all(), prefix="R")
    case.save()
    case.other_precedents.set(other_precedents)
    Post.objects.update_or_create(case=case, position=0, defaults=post)

    content = {"difficulty": case.difficulty, "posts": [post], "answer_key": _answer_key(case)}
    last = case.revisions.order_by("-number").first()
    if last is None or any(getattr(last, field) != value for field, value in content.items()):
        number = last.number + 1 if last else 1
        last = case.revisions.create(number=number, created_by=by, **content)
    case.revision = last
    case.save(update_fields=["revision"])
    return last


@transaction.atomic
def draft_precedent(*, case: Case) -> Precedent:
    """A draft that records the case's key, and that no search on the case will return."""
    if case.own_precedent:
        raise ValidationError(f"{case} is already the precedent {case.own_precedent.key}.")
    if not case.clause or not case.revision:
        raise ValidationError(f"{case} has no answer key to make a precedent from.")
    post = case.revision.posts[0]
    surroundings = ("thread_context", "media_description", "current_events_context", "appeal_text")
    precedent = Precedent(
        policy=case.case_set.policy,
        content=post["text"],
        context=" ".join(filter(None, map(post["metadata"].get, surroundings))),
        sensitive=post["sensitive"],
        decision=case.verdict,
        clause=case.clause,
        reason=case.explanation,
        labelled_by=case.case_set.labelled_by,
    )
    save_precedent(precedent=precedent)
    case.own_precedent = precedent
    case.save(update_fields=["own_precedent"])
    return precedent


def _answer_key(case: Case) -> dict[str, Any] | None:
    if not case.verdict or not case.clause:
        return None
    relevant = {case.deciding_precedent_id, *case.other_precedents.values_list("pk", flat=True)}
    return {
        "verdict": case.verdict,
        "clause": case.clause.key,
        "deciding_precedent": case.deciding_precedent_id,
        "precedents": sorted(filter(None, relevant)),
        "explanation": case.explanation,
    }
