"""A set file: a whole set as JSON, with its policy, rubric and precedents, but no decisions."""

import json
from base64 import b64encode
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from typing import Any

from moderation.curation.drafts import read_cases
from moderation.importing.task_names import TaskName
from moderation.models import CaseSet, Image, Post
from moot.lib.spool import BATCH
from precedents.drafts import Labeller, Name, read_policy, read_precedents

FORMAT = 1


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


def dump(case_set: CaseSet) -> Iterator[bytes]:
    """It names no slug, row or time, so a set and its copy give the same bytes."""
    case_set = CaseSet.objects.select_related("policy__current", "rubric").get(pk=case_set.pk)
    head = {
        "set": {name: getattr(case_set, name) for name in SetDraft.__dataclass_fields__},
        "rubric": case_set.rubric.numbers(),
        "policy": asdict(read_policy(case_set.policy)),
    }
    yield f'{{"moot_set_format": {FORMAT},\n'.encode()
    yield "".join(f'"{name}": {_json(part)},\n' for name, part in head.items()).encode()
    precedents = (read_precedents(page).values() for page in _pages(case_set.policy.precedents))
    yield from _array("precedents", precedents, end=",")
    yield from _array("images", _images(case_set), end=",")
    pages = map(read_cases, _pages(case_set.cases))
    yield from _array("cases", ([case.draft for case in p.values()] for p in pages), end="}")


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
