"""The only code that stores cases, with their posts and revisions."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import chain, groupby
from typing import Any, Self

from django.core.exceptions import ValidationError
from django.db import connection, transaction
from django.db.models import DateTimeField
from django.utils import timezone
from pydantic_core import to_json

from moderation import disclosures, fingerprints
from moderation.curation.checks import faults_in
from moderation.curation.drafts import CaseChange, CaseDraft, PostRow
from moderation.curation.services import cases_changed
from moderation.models import Case, CaseRevision, CaseSet, Post
from players.activity.log import record
from players.activity.models import Kind
from players.models import User
from precedents.curation import next_id

# Plain SQL, since `bulk_create` and `__in` hold the lock too long in benchmarks/importing.py.
_EDITABLE = (
    "difficulty, verdict, clause_id, explanation, deciding_precedent_id, own_precedent_id, "
    "metadata, retired, for_exams"
)
_CASE = f"{_EDITABLE}, case_set_id, key"
_FIND_CASES = "SELECT key, id FROM moderation_case WHERE case_set_id = %s AND key IN ({})"
_UPDATE_CASE = f"""
    UPDATE moderation_case SET ({_EDITABLE}) = (%s, %s, %s, %s, %s, %s, %s, %s, %s)
    WHERE case_set_id = %s AND key = %s
"""
_POST = "case_id, position, text, sensitive, similar_post_count, metadata, answer_key, image_id"
_LINKS = "moderation_case_other_precedents (case_id, precedent_id)"
_REVISION = "case_id, number, difficulty, posts, answer_key, created_by_id, created_at"
_FINGERPRINTS = "moderation_fingerprint (case_id, position, digest)"
_USE_LATEST_REVISION = """
    UPDATE moderation_case SET revision_id = (
        SELECT id FROM moderation_caserevision WHERE case_id = moderation_case.id
        ORDER BY number DESC LIMIT 1
    ) WHERE id IN ({}) RETURNING id, revision_id
"""
_ROWS_AT_ONCE, _ROWS_A_WRITE = 40, 1000
Write = Callable[[], object]  # Stores rows that have been worked out already.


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
        written = [change for change in changes if change.is_written]
        added = [change.draft for change in written if not change.before]
        insert_rows(f"moderation_case ({_CASE})", [self._case_row(draft) for draft in added])
        pks = _pairs(_FIND_CASES, self._case_set.pk, among=[draft.id for draft in added])
        pks |= {each.draft.id: each.before.pk for each in changes if each.before}
        by_pk = {pks[change.draft.id]: change for change in written}
        if replaced := [pk for pk, change in by_pk.items() if change.before]:
            with connection.cursor() as cursor:
                cursor.executemany(_UPDATE_CASE, [self._case_row(by_pk[k].draft) for k in replaced])
            Post.objects.filter(case__in=replaced).delete()
            Case.other_precedents.through.objects.filter(case__in=replaced).delete()
        for write in self._posts_and_links(by_pk):
            write()
        revisions = {each.before.pk: each.before.revision_id for each in changes if each.before}
        revisions |= self._revise(by_pk, replaced)
        return [(pk := pks[each.draft.id], revisions[pk] or 0) for each in changes]

    def adding(self, new: Sequence[CaseChange], ids: Sequence[tuple[int, int]]) -> Iterator[Write]:
        """As `write`, for new cases whose rows and revisions' rows have been reserved. It works
        everything out first, so that the caller holds the lock only while rows are stored."""
        by_pk, cases, revisions, posts = {}, [], [], []
        for change, (pk, revision) in zip(new, ids, strict=True):
            by_pk[pk], content = change, self.revision_of(change.draft)
            cases.append((pk, *self._case_row(change.draft)))
            revisions.append((revision, *self._revision_row(pk, 1, content)))
            posts.append((pk, content["posts"]))
            self._count_key(pk, None, content["answer_key"])
        yield from inserting(f"moderation_case (id, {_CASE})", cases)
        yield from self._posts_and_links(by_pk)
        yield from inserting(f"moderation_caserevision (id, {_REVISION})", revisions)
        yield from inserting(_FINGERPRINTS, fingerprints.rows_of(posts))
        yield partial(_pairs, _USE_LATEST_REVISION, among=list(by_pk))

    def revision_of(self, draft: CaseDraft) -> dict[str, Any]:
        """The fields of the revision that players would be dealt."""
        curation = self._game.curation
        key = curation.key_of(draft, self._precedent).stored() if draft.answer else None
        posts = [curation.as_dealt(post) for post in draft.posts]
        return {"difficulty": draft.difficulty, "posts": posts, "answer_key": key}

    def _case_row(self, draft: CaseDraft) -> tuple[Any, ...]:
        return (
            draft.difficulty,
            draft.verdict,
            self._clauses.get(draft.clause),
            draft.explanation,
            self._precedent(draft.deciding_precedent),
            self._precedent(draft.own_precedent),
            as_json(draft.metadata),
            draft.retired,
            draft.for_exams,
            self._case_set.pk,
            draft.id,
        )

    def _posts_and_links(self, changes: dict[int, CaseChange]) -> Iterator[Write]:
        new, known = [], []
        for pk, change in changes.items():
            for post, (row, position) in zip(change.draft.posts, self._rows(change), strict=True):
                shown = (post.text, post.sensitive, post.similar_post_count, as_json(post.metadata))
                key = post.answer_key and as_json(vars(post.answer_key))
                values = (pk, position, *shown, key, post.image or None)
                if row:
                    known.append((row, *values))
                else:
                    new.append(values)
        yield from inserting(f"moderation_post (id, {_POST})", known)
        yield from inserting(f"moderation_post ({_POST})", new)
        others = ((pk, key) for pk, each in changes.items() for key in each.draft.other_precedents)
        yield from inserting(_LINKS, [(pk, self._precedent(key)) for pk, key in others])

    def _rows(self, change: CaseChange) -> Sequence[PostRow]:
        """Posts keep their ids, since a form that is open on a queue names its posts by them."""
        count, first = len(change.draft.posts), int(self._game.has_queues)
        rows = change.rows or (change.before.rows if change.before else ())
        return rows if len(rows) == count else [(None, first + at) for at in range(count)]

    def _revise(self, changes: dict[int, CaseChange], replaced: list[int]) -> dict[int, int]:
        """Revise each case that a player would see differently. Gives the new revisions by case."""
        stored = Case.objects.filter(pk__in=replaced).values("revision")
        current = {each.case_id: each for each in CaseRevision.objects.filter(pk__in=stored)}
        rows, posts = [], []
        for pk, change in changes.items():
            content, last = self.revision_of(change.draft), current.get(pk)
            if not last or any(getattr(last, name) != value for name, value in content.items()):
                rows.append(self._revision_row(pk, last.number + 1 if last else 1, content))
                posts.append((pk, content["posts"]))
            self._count_key(pk, last and last.answer_key, content["answer_key"])
        insert_rows(f"moderation_caserevision ({_REVISION})", rows)
        fingerprints.record(posts)
        return _pairs(_USE_LATEST_REVISION, among=[pk for pk, _ in posts])

    def _revision_row(self, pk: int, number: int, content: dict[str, Any]) -> tuple[Any, ...]:
        key = content["answer_key"] and as_json(content["answer_key"])
        return (pk, number, content["difficulty"], as_json(content["posts"]), key, *self._author)

    def _count_key(self, pk: int, old: object, new: object) -> None:
        if new != old:
            self._keys["changed" if old and new else "removed" if old else "added"] += 1
            self._last_keyed = pk

    def _precedent(self, key: str) -> int | None:
        return self._precedents[key] if key else None

    @cached_property
    def _precedents(self) -> dict[str, int]:
        return dict(self._case_set.policy.precedents.order_by().values_list("key", "pk"))


def _pairs(statement: str, *parameters: Any, among: Sequence[Any]) -> dict[Any, int]:
    """Runs a statement that has an IN list and gives two columns."""
    if not among:
        return {}
    with connection.cursor() as cursor:
        cursor.execute(statement.format(", ".join(["%s"] * len(among))), [*parameters, *among])
        return dict(cursor.fetchall())


def inserting(target: str, rows: Sequence[Sequence[Any]]) -> Iterator[Write]:
    """As `insert_rows`, in parts that each take a small share of a turn."""
    for at in range(0, len(rows), _ROWS_A_WRITE):
        yield partial(insert_rows, target, rows[at : at + _ROWS_A_WRITE])


def insert_rows(target: str, rows: Sequence[Sequence[Any]]) -> None:
    """`target` is a table with its columns. The values are already in the database's own form."""
    if not rows:
        return
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
            return
        # SQLite reopens every index for each statement, but is slow to compile a very long one.
        one = f"({', '.join(['%s'] * len(rows[0]))})"
        groups = (rows[at : at + _ROWS_AT_ONCE] for at in range(0, len(rows), _ROWS_AT_ONCE))
        for size, same in groupby(groups, len):
            statement = f"INSERT INTO {target} VALUES {', '.join([one] * size)}"
            cursor.executemany(statement, [[*chain(*group)] for group in same])


def as_json(value: Any) -> str:
    return to_json(value).decode()
