"""Cases, precedents and policies as plain values, which name one another by id and not by row.

A table and a bundle are both read into these, and so is the database, to tell what has changed.
The constraints are checked only when a bundle is read.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from pydantic import Field

from moderation.images import storage as images
from moderation.models import CaseSet

Slug = Annotated[str, Field(pattern=r"^[-a-zA-Z0-9_]{1,50}$")]
Name = Annotated[str, Field(min_length=1, max_length=200)]
Text = Annotated[str, Field(min_length=1)]
Labeller = Literal["people", "model"]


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
class PrecedentDraft:
    id: Slug
    content: Text
    decision: Annotated[str, Field(min_length=1, max_length=100)]
    clause: str
    reason: str = ""
    context: str = ""
    sensitive: str = ""
    tags: tuple[Annotated[str, Field(min_length=1, max_length=60)], ...] = ()
    labelled_by: Labeller = "people"
    status: Literal["draft", "published", "superseded", "retired"] = "published"
    superseded_by: str = ""


@dataclass
class ClauseDraft:
    key: Slug
    title: Name
    text: Text
    keywords: list[str] = field(default_factory=list)


@dataclass
class PolicyDraft:
    name: Name
    clauses: Annotated[list[ClauseDraft], Field(min_length=1, max_length=3000)]
    summary: str = ""
    labelled_by: Labeller = "people"
    # Those left out of the published version, which a retired case or precedent may still cite.
    retired_clauses: Annotated[list[ClauseDraft], Field(max_length=3000)] = field(
        default_factory=list
    )
