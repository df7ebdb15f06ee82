"""Parses a set file into drafts. Its cases and precedents are checked later, as a table's are."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeVar

import pydantic
from django.conf import settings
from django.core.exceptions import ValidationError

from moderation import models
from moderation.curation.drafts import CaseDraft
from moderation.curation.faults import quoted
from moderation.curation.labels import check_set_labels
from moderation.images import uploads
from moderation.importing.faults import Faults
from moderation.importing.reading import policy_text, splitting
from moderation.importing.set_file import FORMAT, SetDraft, VotedCase
from moderation.rules.rubric import Rubric
from moot.lib.images import Picture
from moot.lib.isolation import run_isolated
from moot.lib.spool import Batches, Spool, batches
from moot.lib.tables.compression import DAMAGE, checked_size, open_bytes
from precedents.drafts import PolicyDraft, PrecedentDraft
from precedents.fields import check_text

_T = TypeVar("_T")
_STRICT = pydantic.ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)
_FORMAT_KEY = re.compile(rb'"moot_set_format"\s*:')
_START_BYTES = 4096


class _Head(pydantic.BaseModel):
    model_config = _STRICT

    moot_set_format: Literal[1]
    set: SetDraft
    rubric: Rubric
    policy: PolicyDraft
    precedents: tuple[()]
    cases: tuple[()]


class Images:
    """The file's images that these cases use, checked and kept on disk."""

    def __init__(self, path: Path, cases: Iterable[CaseDraft], faults: Faults) -> None:
        users = {post.image: case.id for case in cases for post in case.posts if post.image}
        self._read: Iterable[tuple[str, Picture | str]] = ()
        if users:
            size = checked_size(path) + settings.MOOT_MAX_IMAGE_PIXELS
            self._read = run_isolated(splitting.images, path, set(users), size=size)
        self.digests: dict[str, str] = {}  # From the file's digest to the stored image's.
        for digest, picture in self._read:
            case = users.pop(digest)
            if isinstance(picture, str):
                faults.add_at(f"Case {quoted(case)}", picture)
            else:
                self.digests[digest] = uploads.as_image(picture).digest
        for case in users.values():
            faults.add_at(f"Case {quoted(case)}", "Its image is not in the file.")

    def __iter__(self) -> Iterator[models.Image]:
        return (uploads.as_image(each) for _, each in self._read if isinstance(each, Picture))


@dataclass
class SetFile:
    set: SetDraft
    rubric: models.Rubric  # Not saved.
    policy: PolicyDraft
    precedents: Batches[PrecedentDraft]
    cases: Batches[VotedCase]
    images: Images


def is_set_file(path: Path) -> bool:
    """Looks for the format's number, which is at the start unless a tool has sorted the keys."""
    try:
        with open_bytes(path) as file:
            start = splitting.as_utf8(file.read(_START_BYTES))
            if not start.lstrip().startswith(b"{"):
                return False
            if _FORMAT_KEY.search(start):
                return True
            if not re.match(rb'[^"]*"cases"\s*:', start):
                return False
            checked_size(path)
            before = start
            while chunk := file.read(1 << 20):
                if _FORMAT_KEY.search(before[-64:] + chunk):
                    return True
                before = chunk
    except (OSError, *DAMAGE):  # The reader of tables says why.
        pass
    return False


def read_set_file(path: Path) -> SetFile:
    parts, faults = run_isolated(splitting.records, path, size=checked_size(path)), Faults()
    try:
        head = _Head.model_validate_json(next(iter(parts))[1])
    except pydantic.ValidationError as error:
        raise _explained(error) from None
    precedents = _records(parts, "precedents", PrecedentDraft)
    cases = _records(parts, "cases", VotedCase)
    rubric, images = models.Rubric(**vars(head.rubric)), Images(path, cases.items(), faults)
    file = SetFile(head.set, rubric, head.policy, precedents, cases, images)
    _check_ids(file, faults)
    try:
        _check_set(file)
    except ValidationError as error:
        faults.add_at("The set", error.messages[0])
    faults.raise_any()
    policy_text.check_lengths(file.policy)
    return file


def _records(parts: Spool[tuple[str, bytes]], name: str, kind: type[_T]) -> Batches[_T]:
    records = Batches[_T]()
    # Only in a list does a plain dataclass take the strict settings.
    adapter = pydantic.TypeAdapter(list[kind], config=_STRICT)  # type: ignore[valid-type]
    for contents in batches((content for of, content in parts if of == name), len):
        drafts = []
        for content in contents:
            try:
                drafts += adapter.validate_json(b"[%b]" % content)
            except pydantic.ValidationError as error:
                raise _explained(error, (name, records.count + len(drafts))) from None
        records.add(drafts)
    return records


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


def _check_ids(file: SetFile, faults: Faults) -> None:
    for kind, keys in {
        "Clause": [each.key for each in [*file.policy.clauses, *file.policy.retired_clauses]],
        "Precedent": [each.id for each in file.precedents.items()],
        "Case": [each.id for each in file.cases.items()],
    }.items():
        for key, count in Counter(keys).items():
            if count > 1:
                faults.add_at(f"{kind} {quoted(key)}", f"It is in the file {count} times.")


def _check_set(file: SetFile) -> None:
    draft = file.set
    check_text(draft.description, "reason")
    check_set_labels(
        draft.task,
        draft.labels,
        draft.allowed_labels,
        multi_label=draft.multi_label,
        ordinal=draft.ordinal,
    )
    try:
        file.rubric.clean_fields(exclude=["name"])
    except ValidationError as error:
        name, causes = next(iter(error.message_dict.items()))
        raise ValidationError(f"Its rubric's {name}: {causes[0]}") from None
