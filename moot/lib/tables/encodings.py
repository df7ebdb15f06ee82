"""Turns a file's bytes into text."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TextIO

from django.core.exceptions import ValidationError

from moot.lib.tables.table import excerpt, half_characters

_CHUNK, _START_BYTES, _SAMPLE_BYTES = 1 << 20, 200, 200_000
# In UTF-8: the start of an emoji without its end, or one half of a surrogate pair.
_HALF = re.compile(rb"\xf0\x9f[\x80-\xbf]?|\xed[\xa0-\xbf][\x80-\xbf]")


def _replace_half(error: UnicodeError) -> tuple[str, int]:
    """A program that shortens posts by bytes or by UTF-16 units cuts some emoji in two."""
    assert isinstance(error, UnicodeDecodeError)
    if error.encoding.startswith("utf-16") and error.end - error.start == 2:
        return "\ufffd", error.end
    if error.encoding == "utf-8" and (half := _HALF.match(error.object, error.start)):
        return "\ufffd", half.end()
    raise error


codecs.register_error("replace_half", _replace_half)


@dataclass
class Text:
    path: Path
    encoding: str
    notes: list[str] = field(default_factory=list)

    def open(self, errors: str = "replace_half") -> TextIO:
        """The file past its byte order mark, with every kind of line break read as \\n."""
        file = self.path.open(encoding=self.encoding, errors=errors)
        if file.read(1) != "\ufeff":
            file.seek(0)
        return file

    def chunks(self, errors: str = "replace_half") -> Iterator[str]:
        with self.path.open(encoding=self.encoding, errors=errors) as file:
            yield from iter(partial(file.read, _CHUNK), "")

    def has_more_lines_than(self, most: int) -> bool:
        return any((most := most - chunk.count("\n")) <= 0 for chunk in self.chunks())

    def decodes(self, errors: str) -> bool:
        try:
            return all(self.chunks(errors))
        except UnicodeDecodeError:
            return False

    def first_bad_line(self) -> int:
        line = 1
        for chunk in self.chunks("replace"):
            before, bad, _ = chunk.partition("\ufffd")
            line += before.count("\n")
            if bad:
                break
        return line


def recognise(path: Path, encoding: str = "") -> Text:
    """An encoding in which the whole file can be read."""
    text = Text(path, encoding) if encoding else _detected(path)
    try:
        if text.decodes("strict"):
            return text
    except (LookupError, ValueError) as error:
        raise ValidationError(
            f"The file cannot be read in the encoding {excerpt(text.encoding)}. Give one such as "
            "utf-8, utf-16-le, cp1252, cp1251, cp1256, gbk or shift_jis."
        ) from error
    if not text.decodes("replace_half"):
        raise ValidationError(
            f"Line {text.first_bad_line()} has bytes that are not {text.encoding} text. "
            "Give the file's encoding, or save it as CSV UTF-8."
        )
    text.notes.append(half_characters(f"Line {text.first_bad_line()}"))
    return text


def _detected(path: Path) -> Text:
    # After the first few lines, plain ASCII ones would only drown those that tell.
    sample = bytearray()
    with path.open("rb") as file:
        while len(sample) < _SAMPLE_BYTES and (line := file.readline(_SAMPLE_BYTES)):
            if len(sample) < _START_BYTES or not line.isascii() or b"\0" in line:
                sample += line
    if sample.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) and sample[2:4] != b"\0\0":
        return Text(path, "utf-16")  # The detector gives up on one with half a character in it.
    # UTF-8 with a few bad bytes is still UTF-8, where a detector would garble all the rest.
    beyond_ascii = re.sub("[\1-\x7f]", "", _HALF.sub(b"", sample).decode(errors="replace"))
    if 4 * len(re.findall("[\0\ufffd]", beyond_ascii)) <= len(beyond_ascii):
        return Text(path, "utf-8")

    import chardet

    found = chardet.detect(
        sample, encoding_era=chardet.EncodingEra.MODERN_WEB, prefer_superset=True
    )
    encoding = codecs.lookup(found["encoding"] or "utf-8").name
    if encoding.startswith("utf") or sample.isascii():
        return Text(path, encoding)
    example = re.search(r"[^,;\t\n]{0,15}[^\0-\x7f].*", sample.decode(encoding, "replace"))
    note = (
        f"The file is not UTF-8, so it was read as {encoding}. If "
        f"{excerpt(example[0] if example else '')} looks wrong, give its encoding, or save it as "
        "CSV UTF-8."
    )
    return Text(path, encoding, [note])
