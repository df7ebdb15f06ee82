"""The shape of a bundle, and the checks that a curator's edits would have had to pass."""

import json
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar

import pydantic
from django.core.exceptions import ValidationError

from moderation.curation.drafts import CaseDraft, MessageKey, PostDraft
from moderation.curation.post_form import PostForm
from moderation.games.label.case_form import check_labels
from moderation.games.triage.case_form import check_messages
from moderation.importing.faults import Faults, quoted
from moderation.importing.reading import splitting as bundle_parts
from moderation.importing.reading.images import Images
from moderation.models import Difficulty, Post, Rubric
from moderation.rules import review, triage
from moot.lib.isolation import run_isolated
from moot.lib.spool import Spool, batches
from moot.lib.tables import limits
from players.models import Sensitivity
from precedents.drafts import Labeller, Name, PolicyDraft, PrecedentDraft
from precedents.fields import check_text

FORMAT = 1
_T = TypeVar("_T")
_STRICT = pydantic.ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)
_NOTES = {"thread_context", "media_description", "current_events_context"}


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


_FIELDS = pydantic.TypeAdapter(list[tuple[str, str]])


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
        policy = bundle.policy
        self._live_clauses = {clause.key for clause in policy.clauses}
        self._clauses = self._live_clauses | {clause.key for clause in policy.retired_clauses}
        self._successors = {each.id: each.superseded_by for each in bundle.precedents}
        self._unpublished = {p.id for p in bundle.precedents if p.status in {"draft", "retired"}}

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
        for precedent in bundle.precedents:
            with faults.caught(f"Precedent {precedent.id}"):
                self._precedent(precedent)
        for case in bundle.cases:
            with faults.caught(f"Case {quoted(case.id)}"):
                self._case(case)
        faults.raise_any()

    def _set(self) -> None:
        draft = self._bundle.set
        check_text(draft.description, "reason")
        if self._task == "label":
            check_labels(draft.labels, draft.allowed_labels)
        elif draft.labels or draft.allowed_labels:
            raise ValidationError("Only the label task has labels of its own.")
        try:
            Rubric(**vars(self._bundle.rubric)).clean_fields(exclude=["name"])
        except ValidationError as error:
            name, causes = next(iter(error.message_dict.items()))
            raise ValidationError(f"Its rubric's {name}: {causes[0]}") from None

    def _precedent(self, draft: PrecedentDraft) -> None:
        check_text(draft.content, "post")
        check_text(draft.context, "post")
        check_text(draft.reason, "reason")
        _among(draft.sensitive, ["", *Sensitivity.values], "sensitivity")
        citable = self._live_clauses if draft.status == "published" else self._clauses
        _among(draft.clause, citable, "clause")
        if bool(draft.superseded_by) != (draft.status == "superseded"):
            raise ValidationError("It has a successor exactly when its status is superseded.")
        key, seen = draft.superseded_by, {draft.id}
        while key:
            _among(key, self._successors, "precedent")
            if key in seen:
                raise ValidationError("Its successors go round in a circle.")
            seen.add(key)
            key = self._successors[key]

    def _case(self, draft: CaseDraft) -> None:
        _among(draft.difficulty, Difficulty.values, "difficulty")
        check_text(draft.explanation, "reason")
        if draft.clause:
            _among(draft.clause, self._clauses if draft.retired else self._live_clauses, "clause")
        cited = filter(None, [draft.deciding_precedent, draft.own_precedent])
        for key in [*cited, *draft.other_precedents]:
            _among(key, self._successors, "precedent")
        for key in filter(None, [draft.deciding_precedent, *draft.other_precedents]):
            if not draft.retired:
                self._check_findable(key)
        for post in draft.posts:
            self._post(post)
        if self._task == "triage":
            _among(draft.verdict, [""], "verdict")
            keys = [post.answer_key for post in draft.posts]
            check_messages(draft.difficulty, [Post(answer_key=key and vars(key)) for key in keys])
            for each in filter(None, keys):
                _check_message_key(each)
            return
        if len(draft.posts) > 1 or draft.posts[0].answer_key:
            raise ValidationError("Only a triage case has several posts, or a key on its post.")
        verdicts: Collection[str] = self._bundle.set.labels
        if self._task == "review":
            is_appeal = draft.posts[0].metadata["is_appeal"]
            verdicts = review.APPEAL_VERDICTS if is_appeal else review.REPORT_VERDICTS
        _among(draft.verdict, ["", *verdicts], "verdict")

    def _check_findable(self, key: str) -> None:
        for _ in self._successors:  # Bounded, since a circle is reported elsewhere.
            if not self._successors.get(key):
                break
            key = self._successors[key]
        if key in self._unpublished:
            raise ValidationError(f"Its key rests on {key}, which no search finds. Publish that.")

    def _post(self, post: PostDraft) -> None:
        check_text(post.text, "post")
        _among(post.sensitive, ["", *Sensitivity.values], "sensitivity")
        metadata = dict(post.metadata)
        try:
            _FIELDS.validate_python(metadata.pop("fields", []))
        except pydantic.ValidationError:
            raise ValidationError("Its fields must be pairs of a name and a value.") from None
        texts = {"label": set(), "triage": {"source"}, "review": _NOTES}[self._task]
        rest = {k: v for k, v in metadata.items() if k not in texts or not isinstance(v, str)}
        if self._task == "review" and rest != {"is_appeal": False, "content_type": "text_post"}:
            _check_report(post, metadata)
        elif self._task != "review" and rest:
            raise ValidationError(f"Its metadata cannot hold {quoted(next(iter(rest)))}.")


def _check_report(post: PostDraft, metadata: dict[str, Any]) -> None:
    """The metadata must be exactly what the curator's form would store."""
    own = {"text": post.text, "similar_post_count": post.similar_post_count}
    form = PostForm({name: str(value) for name, value in (metadata | own).items()})
    for name, causes in form.errors.items():
        raise ValidationError(f"Its {name}: {causes[0]}")
    stored = form.as_post()["metadata"]
    for name in sorted(stored.keys() | metadata.keys()):
        if stored.get(name) != metadata.get(name):
            raise ValidationError(f"Its {quoted(name)} is missing, unknown or of the wrong kind.")


def _check_message_key(key: MessageKey) -> None:
    _among(key.decision, triage.DECISIONS, "decision")
    _among(key.category, ["", *triage.CATEGORIES], "category")
    _among(key.severity, ["", *triage.SEVERITIES], "severity")
    check_text(key.explanation, "reason")


def _among(value: str, possible: Collection[str], kind: str) -> None:
    if value not in possible:
        raise ValidationError(f"There is no {kind} {quoted(value)} for it to have.")
