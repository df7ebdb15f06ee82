"""Changes to cases."""

import uuid
from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction

from moderation import disclosures, fingerprints
from moderation.images import storage as images
from moderation.models import Case, CaseSet, Post
from moderation.verdicts import expected_in
from players.models import User
from precedents.curation import next_key, save_precedent
from precedents.models import Precedent


@transaction.atomic
def save_single_post_case(
    *, case: Case, post: dict[str, Any], other_precedents: Iterable[Precedent], by: User | None
) -> None:
    save_case(case=case)
    case.other_precedents.set(other_precedents)
    Post.objects.update_or_create(case=case, position=0, defaults=post)
    revise(case=case, by=by)


def save_case(*, case: Case) -> None:
    """Store the case's own fields. Players see nothing of an edit until `revise`."""
    cases_changed(case.case_set_id)  # Also locks out a twin save.
    case.key = case.key or next_key(case.case_set.cases.all(), prefix=case.case_set.task[0].upper())
    case.save()


def revise(*, case: Case, by: User | None) -> None:
    """Make a new revision of the stored case and its posts, if a player would see a difference."""
    rows: Any = case.posts.values("text", "sensitive", "similar_post_count", "metadata", "image")
    posts = [images.attached(row, row.pop("image")) for row in rows]
    content = {"difficulty": case.difficulty, "posts": posts, "answer_key": _answer_key(case)}
    last = case.revisions.order_by("-number").first()
    if last is None or any(getattr(last, field) != value for field, value in content.items()):
        number, earlier_key = (last.number + 1, last.answer_key) if last else (1, None)
        last = case.revisions.create(number=number, created_by=by, **content)
        fingerprints.record([(case.pk, posts)])
        if by:
            case.curated_answers = case.curated_answers + _new_answers(earlier_key, last.answer_key)
    case.revision = last
    case.save(update_fields=["revision", "curated_answers"])
    disclosures.record(by, [case.pk])


def check_unassigned(case_set: CaseSet, **which: str) -> None:
    """Withdrawing it would cut the attempts under way short, and mark them on what they had."""
    if assignment := case_set.assignments.filter(closed_at=None, **which).first():
        raise ValidationError(f"“{assignment}” is open on {case_set}. Close it first.")


def cases_changed(*case_set_ids: int) -> None:
    CaseSet.objects.filter(pk__in=case_set_ids).update(cases_stamp=uuid.uuid4())


@transaction.atomic
def draft_precedent(*, case: Case) -> Precedent:
    """A draft that records the case's key, and that no search on the case will return."""
    if case.own_precedent:
        raise ValidationError(f"{case} is already the precedent {case.own_precedent.key}.")
    if not case.clause or not case.revision:
        raise ValidationError(f"{case} has no answer key with a clause to make a precedent from.")
    cases_changed(case.case_set_id)  # The set is locked first, as by every other change.
    post = case.revision.posts[0]
    surroundings = ("thread_context", "media_description", "current_events_context", "appeal_text")
    context = " ".join(filter(None, map(post["metadata"].get, surroundings)))
    precedent = Precedent(
        policy=case.case_set.policy,
        content=post["text"],
        context=context[: settings.MOOT_MAX_POST_CHARS].rstrip(),
        sensitive=post["sensitive"],
        decision=case.verdict,
        clause=case.clause,
        reason=case.explanation,
        labelled_by=case.labeller_of(case.verdict, case.clause.key),
    )
    save_precedent(precedent=precedent)
    case.own_precedent = precedent
    case.save(update_fields=["own_precedent"])
    return precedent


def _new_answers(before: dict[str, Any] | None, after: dict[str, Any] | None) -> list[list[Any]]:
    known = set(enumerate(expected_in(before)))
    return [
        [at, *answer] for at, answer in enumerate(expected_in(after)) if (at, answer) not in known
    ]


def _answer_key(case: Case) -> dict[str, Any] | None:
    if case.case_set.task == CaseSet.Task.TRIAGE:
        messages = list(case.posts.values_list("answer_key", flat=True))
        return {"messages": messages} if all(messages) else None
    if not case.verdict:
        return None
    relevant = {case.deciding_precedent_id, *case.other_precedents.values_list("pk", flat=True)}
    return {
        "verdict": case.verdict,
        "clause": case.clause.key if case.clause else "",
        "deciding_precedent": case.deciding_precedent_id,
        "precedents": sorted(filter(None, relevant)),
        "explanation": case.explanation,
    }
