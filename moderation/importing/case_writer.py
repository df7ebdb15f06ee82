"""Stores planned cases with their posts and revisions."""

from functools import cached_property
from typing import Any

from moderation.importing import bulk
from moderation.importing.drafts import CaseDraft
from moderation.importing.plan import Plan, PlannedCase
from moderation.models import Case, CaseRevision, CaseSet, Post

_CASE = ("difficulty", "verdict", "clause", "explanation", "deciding_precedent", "own_precedent")
_EDITABLE = (*_CASE, "metadata", "retired")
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
    def __init__(self, plan: Plan, now: Any) -> None:
        self._case_set, self._task = plan.case_set, plan.case_set.task
        self._author = (plan.by.pk if plan.by else None, now)
        self._clauses = dict(plan.case_set.policy.clauses.values_list("key", "pk"))

    def write(self, cases: list[PlannedCase]) -> list[tuple[int, int]]:
        """Gives the row of each case and of its revision.

        No row is written before one that it points at. While a reference dangles, SQLite scans
        all the episodes for each case or revision that is inserted.
        """
        fresh = iter(bulk.next_ids(Case, sum(not case.before for case in cases)))
        pks = [case.before.pk if case.before else next(fresh) for case in cases]
        written = [(pk, case) for pk, case in zip(pks, cases, strict=True) if case.is_written]
        added = [(pk, case.draft) for pk, case in written if not case.before]
        changed = [(pk, case.draft) for pk, case in written if case.before]
        bulk.insert(
            Case,
            ("id", "case_set", "key", *_EDITABLE),
            [(pk, self._case_set.pk, draft.id, *self._fields(draft)) for pk, draft in added],
        )
        bulk.update(Case, _EDITABLE, [(*self._fields(draft), pk) for pk, draft in changed])
        for model in (Post, _Link) if changed else ():
            model.objects.filter(case__in=[pk for pk, _ in changed]).delete()
        self._write_parts(added + changed)
        revisions = self._revise([(pk, case) for pk, case in written if self._shows_change(case)])
        kept = {case.before.pk: case.before.revision_id or 0 for case in cases if case.before}
        return [(pk, revisions.get(pk) or kept[pk]) for pk in pks]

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
            )
            for pk, draft in drafts
            for position, post in enumerate(draft.posts, first)
        ]
        bulk.insert(Post, _POST, posts)
        links = [(pk, self._precedent(k)) for pk, draft in drafts for k in draft.other_precedents]
        bulk.insert(_Link, ("case", "precedent"), links)

    def _shows_change(self, case: PlannedCase) -> bool:
        if not case.before or not case.before.revision_id:
            return True
        return case.draft.revision(self._task) != case.before.draft.revision(self._task)

    def _revise(self, cases: list[tuple[int, PlannedCase]]) -> dict[int, int]:
        ids = bulk.next_ids(CaseRevision, len(cases))
        rows = []
        for revision_id, (pk, case) in zip(ids, cases, strict=True):
            content = self.revision_of(case.draft)
            number = case.before.revision_number + 1 if case.before else 1
            posts, key = bulk.as_json(content["posts"]), content["answer_key"]
            shown = (content["difficulty"], posts, key and bulk.as_json(key))
            rows.append((revision_id, pk, number, *shown, *self._author))
        bulk.insert(CaseRevision, _REVISION, rows)
        bulk.update(Case, ["revision"], [row[:2] for row in rows])
        return {row[1]: row[0] for row in rows}

    def _precedent(self, key: str) -> int | None:
        return self._precedents[key] if key else None

    @cached_property
    def _precedents(self) -> dict[str, int]:
        return dict(self._case_set.policy.precedents.order_by().values_list("key", "pk"))
