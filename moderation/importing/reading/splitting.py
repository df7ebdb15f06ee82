"""Splits a set file into parts that fit in memory one at a time. Call it by `run_isolated`."""

import codecs
from base64 import b64decode
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from pydantic_core import from_json, to_json

from moot.lib.images import Picture, clean
from moot.lib.tables.compression import open_bytes

_RECORDS = ("precedents", "cases")
_MOST_BYTES, _MOST_VALUES = 50_000_000, 100_000


def as_utf8(content: bytes) -> bytes:
    """Windows PowerShell saves a command's output as UTF-16."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16", errors="replace").encode()
    return content.removeprefix(codecs.BOM_UTF8)


def records(path: Path) -> Iterator[tuple[str, bytes]]:
    """As JSON: the document with its lists emptied, and then each record, by its list's name."""
    document = _parse(path)
    lists = {name: document[name] for name in _RECORDS if isinstance(document.get(name), list)}
    if (count := sum(map(len, lists.values()))) > settings.MOOT_MAX_IMPORT_ROWS:
        raise ValidationError(
            f"The file has {count:,} records; the limit is {settings.MOOT_MAX_IMPORT_ROWS:,}."
        )
    document.pop("images", None)
    yield "", _bounded(document | dict.fromkeys(lists, ()), "the policy or another part")
    for name, listed in lists.items():
        for number, record in enumerate(listed, 1):
            yield name, _bounded(record, f"{name}, item {number}")


def images(path: Path, digests: set[str]) -> Iterator[tuple[str, Picture | str]]:
    """Each of these that the file holds, checked as uploads are, or else what is wrong with it."""
    try:
        given = {each["digest"]: each["base64"] for each in _parse(path).get("images", [])}
    except (KeyError, TypeError):
        raise ValidationError("In the set's file, each image needs a digest and base64.") from None
    for digest in sorted(digests & given.keys()):
        try:
            yield digest, clean(b64decode(given[digest], validate=True), keep_if_clean=True)
        except (ValueError, TypeError):
            yield digest, "Its image is not valid base64."
        except ValidationError as error:
            yield digest, error.messages[0]


def _parse(path: Path) -> dict[str, Any]:
    with open_bytes(path) as file:
        content = as_utf8(file.read())
    if b"\\u0000" in content.replace(b"\\\\", b""):
        raise ValidationError("The set's file holds a null character, which cannot be stored.")
    try:
        return dict(from_json(content, allow_inf_nan=False))
    except ValueError as error:
        raise ValidationError(f"The set's file is damaged or cut short: {error}.") from None


def _bounded(part: Any, place: str) -> bytes:
    content = to_json(part)
    if len(content) > _MOST_BYTES or (len(content) > _MOST_VALUES and _count(part) > _MOST_VALUES):
        raise ValidationError(
            f"In the set's file, {place} has more than {_MOST_BYTES // 10**6} MB or "
            f"{_MOST_VALUES:,} values."
        )
    return content


def _count(value: Any) -> int:
    if isinstance(value, dict | list):
        return 1 + sum(map(_count, value.values() if isinstance(value, dict) else value))
    return 1
