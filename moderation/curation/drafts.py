"""Cases as plain values, which name clauses and precedents by id and not by row.

A form, a table and a set's file are all read into these, and so is the database, to tell what has
changed. The field names are those of a set's file, and the constraints apply when one is read.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any

from django.db.models import QuerySet
from pydantic import Field

from moderation.models import Case, Post
from precedents.drafts import Name, Text, names_by_row


@dataclass
class MessageKey:
    """The key of one post, in a task whose cases can have several."""

    decision: str
    category: str = ""
    severity: str = ""
    group: Annotated[str, Field(max_length=50)] = ""
    explanation: str = ""


@dataclass
class PostDraft:
    text: Text
    sensitive: str = ""
    similar_post_count: Annotated[int, Field(ge=0, le=2_000_000_000)] = 0
    metadata: dict[str, Any] = field(default_factory=dict)
    answer_key: MessageKey | None = None
    image: str = ""  # A digest.


@dataclass
class CaseDraft:
    id: Name
    posts: Annotated[list[PostDraft], Field(min_length=1)]
    difficulty: str = "easy"
    verdict: str = ""
    clause: str = ""
    explanation: str = ""
    deciding_precedent: str = ""
    other_precedents: tuple[str, ...] = ()
    own_precedent: str = ""
    metadata: dict[str, str] = field(default_factory=dict)
    retired: bool = False
    for_exams: bool = False

    @property
    def answer(self) -> str:
        """In any task. Of a queue, that of its first message."""
        key = self.posts[0].answer_key
        return key.decision if key else self.verdict

    @property
    def cited(self) -> dict[str, str]:
        """The precedents in its key, each with the field that names it."""
        others = dict.fromkeys(self.other_precedents, "other_precedents")
        deciding = self.deciding_precedent
        return others | {deciding: "deciding_precedent"} if deciding else others


# A post's row in the database, or None for a new one, and its position.
PostRow = tuple[int | None, int]


@dataclass
class StoredCase:
    pk: int
    revision_id: int | None
    draft: CaseDraft
    rows: list[PostRow]


@dataclass
class CaseChange:
    draft: CaseDraft
    before: StoredCase | None = None
    # Only a form that edits a queue knows which stored post each of the draft's is.
    rows: Sequence[PostRow] = field(default=(), kw_only=True)

    @property
    def is_written(self) -> bool:
        return not self.before or self.draft != self.before.draft or bool(self.rows)


_COLUMNS = {
    "id": "key",
    **{name: f"{name}__key" for name in ("clause", "deciding_precedent", "own_precedent")},
    **{name: name for name in ("difficulty", "verdict", "explanation", "metadata")},
    **{name: name for name in ("retired", "for_exams")},
}


def read_cases(batch: QuerySet[Case]) -> dict[str, StoredCase]:
    """By id, in the order of the query."""
    return {case.draft.id: case for case in read_each(batch)}


def read_case(case: Case) -> StoredCase:
    return next(read_each(Case.objects.filter(pk=case.pk)))


def read_each(batch: QuerySet[Case]) -> Iterator[StoredCase]:
    if not (cases := list(batch.values_list("pk", "revision", *_COLUMNS.values()))):
        return
    pks = [case[0] for case in cases]
    posts, rows = defaultdict(list), defaultdict(list)
    columns = ("text", "sensitive", "similar_post_count", "metadata", "answer_key", "image")
    stored = Post.objects.filter(case__in=pks).values_list("case", "pk", "position", *columns)
    for pk, row, position, text, sensitive, similar, metadata, key, image in stored:
        answer = key and MessageKey(**key)
        posts[pk].append(PostDraft(text, sensitive, similar, metadata, answer, image or ""))
        rows[pk].append((row, position))
    links = Case.other_precedents.through.objects.filter(case__in=pks)
    others = names_by_row(links.values_list("case", "precedent__key"))
    for pk, revision, *values in cases:
        fields: Any = {n: "" if v is None else v for n, v in zip(_COLUMNS, values, strict=True)}
        draft = CaseDraft(**fields, posts=posts[pk], other_precedents=others[pk])
        yield StoredCase(pk, revision, draft, rows[pk])
