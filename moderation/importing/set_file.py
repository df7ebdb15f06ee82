"""A set file: a whole set as JSON, with its policy, rubric and precedents, but no decisions."""

import json
from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from typing import Annotated, Any

from pydantic import Field

from moderation.curation.drafts import CaseDraft, read_cases
from moderation.importing.task_names import TaskName
from moderation.models import CaseSet, Image, Post, VoteCount
from moderation.models.votes import MOST_VOTES
from moot.lib.spool import BATCH
from precedents.drafts import Labeller, Name, read_policy, read_precedents

FORMAT = 1
_Share = Annotated[float, Field(ge=0, le=1)]
# A file has these only where they differ from the default, so that 0.1.0 can read most files.
_OPTIONAL = ("multi_label", "prevalence", "max_error", "target_accuracy")


@dataclass
class SetDraft:
    name: Name
    task: TaskName
    description: str = ""
    labels: list[str] = field(default_factory=list)
    ordinal: bool = False
    allowed_labels: list[str] = field(default_factory=list)
    labelled_by: Labeller = "people"
    for_exams: bool = False
    multi_label: bool = False
    # Where a file leaves these out, a set keeps its own.
    prevalence: _Share | None = None
    max_error: _Share | None = None
    target_accuracy: _Share | None = None


@dataclass
class VotedCase(CaseDraft):
    votes: dict[str, Annotated[int, Field(ge=1, le=MOST_VOTES)]] = field(default_factory=dict)


def dump(case_set: CaseSet) -> Iterator[bytes]:
    """It names no slug, row or time, so a set and its copy give the same bytes."""
    case_set = CaseSet.objects.select_related("policy__current", "rubric").get(pk=case_set.pk)
    unset = [name for name in _OPTIONAL if getattr(case_set, name) == getattr(CaseSet(), name)]
    head = {
        "set": {n: getattr(case_set, n) for n in SetDraft.__dataclass_fields__ if n not in unset},
        "rubric": case_set.rubric.numbers(),
        "policy": asdict(read_policy(case_set.policy)),
    }
    yield f'{{"moot_set_format": {FORMAT},\n'.encode()
    yield "".join(f'"{name}": {_json(part)},\n' for name, part in head.items()).encode()
    precedents = (read_precedents(page).values() for page in _pages(case_set.policy.precedents))
    yield from _array("precedents", precedents, end=",")
    yield from _array("images", _images(case_set), end=",")
    yield from _array("cases", map(_cases, _pages(case_set.cases)), end="}")


def _cases(page: Any) -> list[CaseDraft]:
    cases, votes = read_cases(page).values(), defaultdict[int, dict[str, int]](dict)
    counts = VoteCount.objects.filter(case__in=[case.pk for case in cases], count__gt=0)
    for pk, verdict, count in counts.values_list("case", "verdict", "count"):
        votes[pk][verdict] = count
    return [
        VotedCase(**vars(case.draft), votes=votes[case.pk]) if case.pk in votes else case.draft
        for case in cases
    ]


def _pages(records: Any) -> Iterator[Any]:
    """In the order in which they were stored, which is the order in which they are dealt."""
    ordered, last = records.order_by("pk"), 0
    while pks := list(ordered.filter(pk__gt=last).values_list("pk", flat=True)[:BATCH]):
        yield records.model.objects.filter(pk__in=pks).order_by("pk")
        last = pks[-1]


def _images(case_set: CaseSet) -> Iterator[list[dict[str, str]]]:
    """Each image once, with the digest that posts name. A page holds one, as it may be large."""
    posts = Post.objects.filter(case__case_set=case_set).exclude(image=None)
    for digest in sorted(set(posts.values_list("image", flat=True))):
        content = Image.objects.get(pk=digest).content
        yield [{"digest": digest, "base64": b64encode(content).decode()}]


def _array(name: str, pages: Iterable[Iterable[Any]], *, end: str) -> Iterator[bytes]:
    """One record a line, so that two files can be compared."""
    yield f'"{name}": ['.encode()
    for number, page in enumerate(pages):
        yield ("," * bool(number) + ",".join(f"\n{_json(draft)}" for draft in page)).encode()
    yield f"\n]{end}\n".encode()


def _json(value: Any) -> str:
    # Sorted, since PostgreSQL does not keep the order of an object's keys.
    return json.dumps(value, ensure_ascii=False, sort_keys=True, default=vars)
