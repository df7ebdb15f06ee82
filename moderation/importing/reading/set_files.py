"""The shape of a bundle, and the checks that a curator's edits would have had to pass."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Generic, Literal, TypeVar

import pydantic
from django.core.exceptions import ValidationError

from moderation.curation.drafts import CaseDraft
from moderation.curation.labels import check_set_labels
from moderation.importing.faults import Faults, quoted
from moderation.importing.reading import splitting as bundle_parts
from moderation.importing.reading.images import Images
from moderation.models import Rubric
from moderation.rules import review
from moot.lib.isolation import run_isolated
from moot.lib.spool import Spool, batches
from moot.lib.tables import limits
from precedents.drafts import Labeller, Name, PolicyDraft, PrecedentDraft
from precedents.fields import check_text

FORMAT = 1
_T = TypeVar("_T")
_STRICT = pydantic.ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


@dataclass
class SetDraft:
    name: Name
    task: Literal["label", "review", "triage"]
    description: str = ""
    labels: list[str] = field(default_factory=list)
    ordinal: bool = False
    allowed_labels: list[str] = field(default_factory=list)
    labelled_by: Labeller = "people"
    for_exams: bool = False


class _Head(pydantic.BaseModel):
    model_config = _STRICT

    moot_set_format: Literal[1]
    set: SetDraft
    rubric: review.Rubric
    policy: PolicyDraft
    precedents: tuple[()]
    cases: tuple[()]


class Records(Generic[_T]):
    """Read from disk at each pass, so a change to one is not kept."""

    def __init__(self, parts: Spool[tuple[str, bytes]], name: str, kind: type[_T]) -> None:
        self._batches, self._count = Spool[list[_T]](), 0
        # Only in a list does a plain dataclass take the strict settings.
        adapter = pydantic.TypeAdapter(list[kind], config=_STRICT)  # type: ignore[valid-type]
        for contents in batches((content for of, content in parts if of == name), len):
            drafts = []
            for content in contents:
                try:
                    drafts += adapter.validate_json(b"[%b]" % content)
                except pydantic.ValidationError as error:
                    raise _explained(error, (name, self._count + len(drafts))) from None
            self._batches.append(drafts)
            self._count += len(drafts)

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[_T]:
        return chain.from_iterable(self._batches)

    def batches(self) -> Iterator[list[_T]]:
        return iter(self._batches)

    def change_each(self, change: Callable[[_T], None]) -> None:
        before, self._batches = self._batches, Spool()
        for drafts in before:
            for draft in drafts:
                change(draft)
            self._batches.append(drafts)


@dataclass
class Bundle:
    set: SetDraft
    rubric: review.Rubric
    policy: PolicyDraft
    precedents: Records[PrecedentDraft]
    cases: Records[CaseDraft]
    images: Images


def read(path: Path) -> Bundle:
    limits.check_size(size := path.stat().st_size)
    parts = run_isolated(bundle_parts.records, path, size=size)
    try:
        head = _Head.model_validate_json(next(iter(parts))[1])
    except pydantic.ValidationError as error:
        raise _explained(error) from None
    precedents = Records(parts, "precedents", PrecedentDraft)
    cases = Records(parts, "cases", CaseDraft)
    images = Images(path, cases)

    def tidy_precedent(draft: PrecedentDraft) -> None:
        draft.tags = tuple(sorted(set(draft.tags)))

    def tidy_case(draft: CaseDraft) -> None:
        draft.other_precedents = tuple(sorted(set(draft.other_precedents)))
        for post in draft.posts:
            post.image = images.digests.get(post.image, "")

    precedents.change_each(tidy_precedent)
    cases.change_each(tidy_case)
    bundle = Bundle(head.set, head.rubric, head.policy, precedents, cases, images)
    _Checks(bundle).run()
    return bundle


def _explained(
    error: pydantic.ValidationError, record: tuple[str | int, ...] = ()
) -> ValidationError:
    errors = error.errors(include_url=False)
    if other := [each for each in errors if each["loc"] == ("moot_set_format",)]:
        number = json.dumps(other[0]["input"])[:20]
        return ValidationError(f"The set's file has format {number}. This Moot reads {FORMAT}.")
    faults = Faults()
    for each in errors:
        place = (*record, *each["loc"][1:]) if record else each["loc"]
        steps = [f"item {at + 1}" if isinstance(at, int) else at[:50] for at in place]
        is_extra = each["type"] in {"extra_forbidden", "unexpected_keyword_argument"}
        cause = "There is no such field" if is_extra else each["msg"]
        faults.add_at(", ".join(["In the set's file", *steps]), f"{cause}.")
    return faults.as_error()


class _Checks:
    def __init__(self, bundle: Bundle) -> None:
        self._bundle, self._task, self._faults = bundle, bundle.set.task, Faults()

    def run(self) -> None:
        bundle, faults = self._bundle, self._faults
        clauses = [*bundle.policy.clauses, *bundle.policy.retired_clauses]
        for kind, keys in {
            "Clause": [clause.key for clause in clauses],
            "Precedent": [precedent.id for precedent in bundle.precedents],
            "Case": [case.id for case in bundle.cases],
        }.items():
            for key, count in Counter(keys).items():
                if count > 1:
                    faults.add_at(f"{kind} {quoted(key)}", f"It is in the file {count} times.")
        with faults.caught("The set"):
            self._set()
        with faults.caught("The policy"):
            for text in [bundle.policy.summary, *(clause.text for clause in clauses)]:
                check_text(text, "post")
        faults.raise_any()

    def _set(self) -> None:
        draft = self._bundle.set
        check_text(draft.description, "reason")
        check_set_labels(self._task, draft.labels, draft.allowed_labels)
        try:
            Rubric(**vars(self._bundle.rubric)).clean_fields(exclude=["name"])
        except ValidationError as error:
            name, causes = next(iter(error.message_dict.items()))
            raise ValidationError(f"Its rubric's {name}: {causes[0]}") from None
