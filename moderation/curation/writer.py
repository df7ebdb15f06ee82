"""Stores planned cases with their posts and revisions."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from django.db import connection
from django.utils import timezone

from moderation import fingerprints
from moderation.curation.drafts import CaseChange, CaseDraft
from moderation.importing.writing import bulk
from moderation.models import Case, CaseRevision, CaseSet, Post
from players.models import User

_CASE = ("difficulty", "verdict", "clause", "explanation", "deciding_precedent", "own_precedent")
_EDITABLE = (*_CASE, "metadata", "retired", "for_exams")
_POST = ("case", "position", "text", "sensitive", "similar_post_count", "metadata", "answer_key")
_REVISION = (
    "id",
    "case",
    "number",
    "difficulty",
    "posts",
    "answer_key",
    "created_by",
    "created_at",
)
_Link = Case.other_precedents.through


class CaseWriter:
    def __init__(self, case_set: CaseSet, *, by: User | None) -> None:
        self._case_set, self._task = case_set, case_set.task
        now = connection.ops.adapt_datetimefield_value(timezone.now())
        self._author = (by.pk if by else None, now)
        self._clauses = dict(case_set.policy.clauses.values_list("key", "pk"))

    def write(self, cases: Sequence[CaseChange]) -> list[tuple[int, int]]:
        """Gives the row of each case and of its revision."""
        fresh = iter(bulk.next_ids(Case, sum(not case.before for case in cases)))
        by_pk = {case.before.pk if case.before else next(fresh): case for case in cases}
        written = {pk: case for pk, case in by_pk.items() if case.is_written}
        revised = [pk for pk, case in written.items() if self._shows_change(case)]
        revisions = dict(zip(revised, bulk.next_ids(CaseRevision, len(revised)), strict=True))
        added = {pk: case.draft for pk, case in written.items() if not case.before}
        changed = {pk: case.draft for pk, case in written.items() if case.before}
        # A case and its revision point at each other. While a reference dangles, SQLite scans all
        # the episodes for each row that is inserted, so there the case is linked afterwards.
        linked = {} if connection.vendor == "sqlite" else {pk: revisions[pk] for pk in added}
        rows = [
            (pk, self._case_set.pk, draft.id, linked.get(pk), *self._fields(draft))
            for pk, draft in added.items()
        ]
        bulk.insert(Case, ("id", "case_set", "key", "revision", *_EDITABLE), rows)
        bulk.update(Case, _EDITABLE, [(*self._fields(draft), pk) for pk, draft in changed.items()])
        for model in (Post, _Link) if changed else ():
            model.objects.filter(case__in=changed).delete()
        self._write_parts([*added.items(), *changed.items()])
        rows = [(revisions[pk], pk, *self._revision_fields(by_pk[pk])) for pk in revised]
        bulk.insert(CaseRevision, _REVISION, rows)
        fingerprints.record((pk, by_pk[pk].draft.revision(self._task)["posts"]) for pk in revised)
        bulk.update(Case, ["revision"], [(revisions[pk], pk) for pk in revised if pk not in linked])
        kept = {pk: case.before.revision_id or 0 for pk, case in by_pk.items() if case.before}
        return [(pk, revisions.get(pk) or kept[pk]) for pk in by_pk]

    def revision_of(self, draft: CaseDraft) -> dict[str, Any]:
        return draft.revision(self._task, self._precedent)

    def _fields(self, draft: CaseDraft) -> tuple[Any, ...]:
        return (
            draft.difficulty,
            draft.verdict,
            self._clauses.get(draft.clause),
            draft.explanation,
            self._precedent(draft.deciding_precedent),
            self._precedent(draft.own_precedent),
            bulk.as_json(draft.metadata),
            draft.retired,
            draft.for_exams,
        )

    def _write_parts(self, drafts: list[tuple[int, CaseDraft]]) -> None:
        first = int(self._task == CaseSet.Task.TRIAGE)
        posts = [
            (
                pk,
                position,
                post.text,
                post.sensitive,
                post.similar_post_count,
                bulk.as_json(post.metadata),
                post.answer_key and bulk.as_json(vars(post.answer_key)),
                post.image or None,
            )
            for pk, draft in drafts
            for position, post in enumerate(draft.posts, first)
        ]
        bulk.insert(Post, (*_POST, "image"), posts)
        links = [(pk, self._precedent(k)) for pk, draft in drafts for k in draft.other_precedents]
        bulk.insert(_Link, ("case", "precedent"), links)

    def _shows_change(self, case: CaseChange) -> bool:
        if not case.before or not case.before.revision_id:
            return True
        return case.draft.revision(self._task) != case.before.draft.revision(self._task)

    def _revision_fields(self, case: CaseChange) -> tuple[Any, ...]:
        content = self.revision_of(case.draft)
        number = case.before.revision_number + 1 if case.before else 1
        posts, key = bulk.as_json(content["posts"]), content["answer_key"]
        return (number, content["difficulty"], posts, key and bulk.as_json(key), *self._author)

    def _precedent(self, key: str) -> int | None:
        return self._precedents[key] if key else None

    @cached_property
    def _precedents(self) -> dict[str, int]:
        return dict(self._case_set.policy.precedents.order_by().values_list("key", "pk"))
