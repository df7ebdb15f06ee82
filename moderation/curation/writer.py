"""The only code that stores cases, with their posts and revisions."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from typing import Any, Self

from django.core.exceptions import ValidationError
from django.db import connection, transaction
from django.db.models import DateTimeField
from django.utils import timezone

from moderation import disclosures, fingerprints
from moderation.curation.checks import faults_in
from moderation.curation.drafts import CaseChange, CaseDraft, PostRow
from moderation.curation.services import cases_changed
from moderation.models import Case, CaseRevision, CaseSet
from moot.lib.writes import ids
from moot.lib.writes.inserts import Write, among, as_json, execute_many, inserting
from players.activity.log import record
from players.activity.models import Kind
from players.models import User
from precedents.curation import next_id

# Plain SQL, since `bulk_create` and `__in` hold the lock too long in benchmarks/importing.py.
_EDITABLE = (
    "difficulty, verdict, clause_id, explanation, deciding_precedent_id, own_precedent_id, "
    "metadata, retired, for_exams"
)
_CASES = f"moderation_case ({_EDITABLE}, id, case_set_id, key)"
_UPDATE_CASE = f"UPDATE moderation_case SET ({_EDITABLE}) = ({', '.join(['%s'] * 9)}) WHERE id = %s"
_POST = "case_id, position, text, sensitive, similar_post_count, metadata, answer_key, image_id"
_LINKS = "moderation_case_other_precedents (case_id, precedent_id)"
_DELETE_POSTS = "DELETE FROM moderation_post WHERE case_id IN ({})"
_DELETE_LINKS = "DELETE FROM moderation_case_other_precedents WHERE case_id IN ({})"
_REVISIONS = """
    moderation_caserevision (id, case_id, number, difficulty, posts, answer_key, created_by_id,
    created_at)
"""
_USE_LATEST_REVISION = """
    UPDATE moderation_case SET revision_id = (
        SELECT id FROM moderation_caserevision WHERE case_id = moderation_case.id
        ORDER BY number DESC LIMIT 1
    ) WHERE id IN ({})
"""


@transaction.atomic
def save_case(*, case_set: CaseSet, change: CaseChange, by: User | None) -> int:
    """Check and store a curator's case, and give its primary key. It is given an id if it has none.

    An import calls `faults_in` and `CaseWriter` itself, so as to hold no lock while it checks.
    """
    cases_changed(case_set.pk)
    for fault in faults_in(case_set, cases=[[change]]) if change.is_written else ():
        raise ValidationError(fault.cause)
    draft = change.draft
    with_staged = Case._base_manager.filter(case_set=case_set)
    draft.id = draft.id or next_id(with_staged, prefix=case_set.task[0].upper())
    with CaseWriter(case_set, by=by) as writer:
        ((pk, _),) = writer.write([change])
    if by:
        before = _answers_in(case_set, change.before.draft) if change.before else []
        if given := [each for each in _answers_in(case_set, draft) if each not in before]:
            case = Case.objects.get(pk=pk)
            case.curated_answers += given
            case.save(update_fields=["curated_answers"])
        disclosures.record(by, [pk])
    return pk


def _answers_in(case_set: CaseSet, draft: CaseDraft) -> list[list[Any]]:
    """Each [position, verdict, clause], as `Case.curated_answers` holds them."""
    expected = case_set.game.curation.key_of(draft, str).expected if draft.answer else []
    return [[position, *answer] for position, answer in enumerate(expected)]


class CaseWriter:
    """Use it in a transaction that calls `cases_changed`, on drafts that have been checked.

    Its `with` block ends by adding one entry to the activity log, for all the keys that it wrote.
    """

    def __init__(self, case_set: CaseSet, *, by: User | None) -> None:
        self._case_set, self._game = case_set, case_set.game
        now = DateTimeField().get_db_prep_value(timezone.now(), connection)
        self._author = (by and by.pk, now)
        self._clauses = dict(case_set.policy.clauses.values_list("key", "pk"))
        self._by, self._keys, self._last_keyed = by, Counter[str](), 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *traceback: object) -> None:
        if self._keys and not failure:
            case = self._last_keyed if self._keys.total() == 1 else None
            details = {"set": self._case_set.pk, "case": case, **self._keys}
            record(Kind.KEYS_EDITED, by=self._by, about=None, **details)

    def write(self, changes: Sequence[CaseChange]) -> list[tuple[int, int]]:
        """Gives the row of each case and of its revision."""
        rows, writes = self.prepare(changes, ids.reserve)
        for write in writes:
            write()
        return rows

    def prepare(
        self, changes: Sequence[CaseChange], reserve: ids.Reserve
    ) -> tuple[list[tuple[int, int]], list[Write]]:
        """As `write`, but stores nothing yet, so that the caller need not hold the lock."""
        new = iter(reserve(Case, sum(not each.before for each in changes)))
        pks = [each.before.pk if each.before else next(new) for each in changes]
        written = {pk: each for pk, each in zip(pks, changes, strict=True) if each.is_written}
        writes = [*self._cases(written), *self._posts(written), *self._links(written)]
        revisions = {each.before.pk: each.before.revision_id for each in changes if each.before}
        new_revisions, revising = self._revise(written, reserve)
        revisions |= new_revisions
        return [(pk, revisions[pk] or 0) for pk in pks], writes + revising

    def revision_of(self, draft: CaseDraft) -> dict[str, Any]:
        """The fields of the revision that players would be dealt."""
        curation = self._game.curation
        key = curation.key_of(draft, self._precedent).stored() if draft.answer else None
        posts = [curation.as_dealt(post) for post in draft.posts]
        return {"difficulty": draft.difficulty, "posts": posts, "answer_key": key}

    def _cases(self, changes: dict[int, CaseChange]) -> Iterator[Write]:
        new, known = [], []
        for pk, change in changes.items():
            draft = change.draft
            key = (draft.verdict, self._clauses.get(draft.clause), draft.explanation)
            cited = self._precedent(draft.deciding_precedent), self._precedent(draft.own_precedent)
            rest = (as_json(draft.metadata), draft.retired, draft.for_exams)
            values = (draft.difficulty, *key, *cited, *rest, pk)
            if change.before:
                known.append(values)
            else:
                new.append((*values, self._case_set.pk, draft.id))
        yield from inserting(_CASES, new)
        if known:
            yield partial(execute_many, _UPDATE_CASE, known)

    def _posts(self, changes: dict[int, CaseChange]) -> Iterator[Write]:
        new, known, replaced = [], [], []
        for pk, change in changes.items():
            if change.before:
                if change.draft.posts == change.before.draft.posts and not change.rows:
                    continue
                replaced.append(pk)
            for post, (row, position) in zip(change.draft.posts, self._rows(change), strict=True):
                shown = (post.text, post.sensitive, post.similar_post_count, as_json(post.metadata))
                key = post.answer_key and as_json(vars(post.answer_key))
                values = (pk, position, *shown, key, post.image or None)
                if row:
                    known.append((row, *values))
                else:
                    new.append(values)
        yield from among(_DELETE_POSTS, replaced)
        yield from inserting(f"moderation_post (id, {_POST})", known)
        yield from inserting(f"moderation_post ({_POST})", new)

    def _links(self, changes: dict[int, CaseChange]) -> Iterator[Write]:
        had = [pk for pk, c in changes.items() if c.before and c.before.draft.other_precedents]
        others = ((pk, key) for pk, each in changes.items() for key in each.draft.other_precedents)
        yield from among(_DELETE_LINKS, had)
        yield from inserting(_LINKS, [(pk, self._precedent(key)) for pk, key in others])

    def _rows(self, change: CaseChange) -> Sequence[PostRow]:
        """Posts keep their ids, since a form that is open on a queue names its posts by them."""
        count, first = len(change.draft.posts), int(self._game.has_queues)
        rows = change.rows or (change.before.rows if change.before else ())
        return rows if len(rows) == count else [(None, first + at) for at in range(count)]

    def _revise(
        self, changes: dict[int, CaseChange], reserve: ids.Reserve
    ) -> tuple[dict[int, int], list[Write]]:
        """Each case that a player would see differently. Gives the new revisions by case."""
        current: dict[int, CaseRevision] = {}
        if replaced := [pk for pk, each in changes.items() if each.before]:
            stored = Case.objects.filter(pk__in=replaced).values("revision")
            current = {each.case_id: each for each in CaseRevision.objects.filter(pk__in=stored)}
        revised, reworded = {}, []
        for pk, change in changes.items():
            content, last = self.revision_of(change.draft), current.get(pk)
            posts, key = content["posts"], content["answer_key"]
            if not last or any(getattr(last, name) != value for name, value in content.items()):
                shown = (content["difficulty"], as_json(posts), key and as_json(key))
                revised[pk] = (pk, last.number + 1 if last else 1, *shown, *self._author)
            if not last or last.posts != posts:
                reworded.append((pk, posts))
            self._count_key(pk, last and last.answer_key, key)
        new = dict(zip(revised, reserve(CaseRevision, len(revised)), strict=True))
        return new, [
            *inserting(_REVISIONS, [(new[pk], *row) for pk, row in revised.items()]),
            *fingerprints.recording(reworded),
            *among(_USE_LATEST_REVISION, list(revised)),
        ]

    def _count_key(self, pk: int, old: object, new: object) -> None:
        if new != old:
            self._keys["changed" if old and new else "removed" if old else "added"] += 1
            self._last_keyed = pk

    def _precedent(self, key: str) -> int | None:
        return self._precedents[key] if key else None

    @cached_property
    def _precedents(self) -> dict[str, int]:
        return dict(self._case_set.policy.precedents.order_by().values_list("key", "pk"))
