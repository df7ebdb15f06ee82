"""Cases as plain values, which name clauses and precedents by id and not by row.

A form, a table and a set's file are all read into these, and so is the database, to tell what has
changed. The field names are those of a set's file, and the constraints apply when one is read.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated, Any

from django.db.models import QuerySet
from pydantic import Field

from moderation.images import storage as images
from moderation.models import Case, CaseSet, Post
from precedents.drafts import Name, Text, names_by_row


@dataclass
class MessageKey:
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

    def revision(self, task: str, name_of: Callable[[str], Any] = str) -> dict[str, Any]:
        """What `curation.revise` would store, given what turns a precedent's id into its row's."""
        posts = [
            images.attached(
                {
                    "text": post.text,
                    "sensitive": post.sensitive,
                    "similar_post_count": post.similar_post_count,
                    "metadata": post.metadata,
                },
                post.image,
            )
            for post in self.posts
        ]
        key = self._answer_key(task, name_of) if self.answer else None
        return {"difficulty": self.difficulty, "posts": posts, "answer_key": key}

    def _answer_key(self, task: str, name_of: Callable[[str], Any]) -> dict[str, Any]:
        if task == CaseSet.Task.TRIAGE:
            return {"messages": [vars(post.answer_key) for post in self.posts]}
        relevant = {self.deciding_precedent, *self.other_precedents} - {""}
        return {
            "verdict": self.verdict,
            "clause": self.clause,
            "deciding_precedent": name_of(key) if (key := self.deciding_precedent) else None,
            "precedents": sorted(map(name_of, relevant)),
            "explanation": self.explanation,
        }


@dataclass
class StoredCase:
    pk: int
    revision_id: int | None
    revision_number: int
    draft: CaseDraft


@dataclass
class CaseChange:
    draft: CaseDraft
    before: StoredCase | None = None

    @property
    def is_written(self) -> bool:
        return not self.before or self.draft != self.before.draft


_COLUMNS = {
    "id": "key",
    **{name: f"{name}__key" for name in ("clause", "deciding_precedent", "own_precedent")},
    **{name: name for name in ("difficulty", "verdict", "explanation", "metadata")},
    **{name: name for name in ("retired", "for_exams")},
}


def read_cases(batch: QuerySet[Case]) -> dict[str, StoredCase]:
    """By id, in the order of the query."""
    rows = list(batch.values_list("pk", "revision", "revision__number", *_COLUMNS.values()))
    pks = [row[0] for row in rows]
    posts = defaultdict(list)
    columns = ("case", "text", "sensitive", "similar_post_count", "metadata", "answer_key", "image")
    stored = Post.objects.filter(case__in=pks).values_list(*columns)
    for pk, text, sensitive, similar, metadata, key, image in stored:
        answer = key and MessageKey(**key)
        posts[pk].append(PostDraft(text, sensitive, similar, metadata, answer, image or ""))
    links = Case.other_precedents.through.objects.filter(case__in=pks)
    others = names_by_row(links.values_list("case", "precedent__key"))
    found = {}
    for pk, revision, number, *values in rows:
        fields: Any = {n: "" if v is None else v for n, v in zip(_COLUMNS, values, strict=True)}
        draft = CaseDraft(**fields, posts=posts[pk], other_precedents=others[pk])
        found[draft.id] = StoredCase(pk, revision, number or 0, draft)
    return found
