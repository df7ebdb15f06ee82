"""Turns a file's bytes into text."""

import codecs
import io
import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TextIO

from django.core.exceptions import ValidationError

from moot.lib.tables.compression import checked_size, open_bytes
from moot.lib.tables.table import excerpt, half_characters

_START_BYTES, _SAMPLE_BYTES = 200, 200_000
# In UTF-8: the start of an emoji without its end, or one half of a surrogate pair.
_HALF = re.compile(rb"\xf0\x9f[\x80-\xbf]?|\xed[\xa0-\xbf][\x80-\xbf]")
_HALF_MARK, _BAD_MARK = "\ud800", "\ud801"  # No valid text holds a lone surrogate.
_NOT_ASCII = re.compile(r"[^,;\t\n]{0,15}[^\0-\x7f].*")  # With a little of its cell before it.


def _replace(half: str, other: str, error: UnicodeError) -> tuple[str, int]:
    """A program that shortens posts by bytes or by UTF-16 units cuts some emoji in two."""
    assert isinstance(error, UnicodeDecodeError)
    if error.encoding.startswith("utf-16") and error.end - error.start == 2:
        return half, error.end
    if error.encoding == "utf-8" and (found := _HALF.match(error.object, error.start)):
        return half, found.end()
    return other, error.end


codecs.register_error("moot.replace", partial(_replace, "\ufffd", "\ufffd"))
codecs.register_error("moot.mark", partial(_replace, _HALF_MARK, _BAD_MARK))


@dataclass
class Text:
    path: Path
    encoding: str
    size: int  # In bytes, once unzipped.
    lines: int
    notes: list[str]

    def open(self) -> TextIO:
        """The file past its byte order mark, with every kind of line break read as \\n."""
        file = io.TextIOWrapper(open_bytes(self.path), self.encoding, "moot.replace")
        if file.read(1) != "\ufeff":
            file.seek(0)
        return file


def recognise(path: Path, encoding: str = "") -> Text:
    """Checks that the whole file can be read in the encoding, which is detected if not given."""
    size, notes = checked_size(path), []
    if not encoding:
        encoding = _detect(sample := _sample(path))
        example = _NOT_ASCII.search(sample.decode(encoding, "replace"))
        if example and not encoding.startswith("utf"):
            notes.append(
                f"The file is not UTF-8, so it was read as {encoding}. If {excerpt(example[0])} "
                "looks wrong, give its encoding, or save it as CSV UTF-8."
            )
    lines, first_line_with = 1, dict[str, int]()
    try:
        with open_bytes(path) as raw, io.TextIOWrapper(raw, encoding, "moot.mark") as file:
            while _BAD_MARK not in first_line_with and (chunk := file.read(1 << 20)):
                for mark in (_HALF_MARK, _BAD_MARK):
                    if (at := chunk.find(mark)) >= 0:
                        first_line_with.setdefault(mark, lines + chunk.count("\n", 0, at))
                lines += chunk.count("\n")
    except (LookupError, ValueError) as error:
        raise ValidationError(
            f"The file cannot be read in the encoding {excerpt(encoding)}. Give one such as "
            "utf-8, utf-16-le, cp1252, cp1251, cp1256, gbk or shift_jis."
        ) from error
    if line := first_line_with.get(_BAD_MARK):
        raise ValidationError(
            f"Line {line} has bytes that are not {encoding} text. "
            "Give the file's encoding, or save it as CSV UTF-8."
        )
    if line := first_line_with.get(_HALF_MARK):
        notes.append(half_characters(f"Line {line}"))
    return Text(path, encoding, size, lines, notes)


def _sample(path: Path) -> bytes:
    """chardet scores only the first 16 KB, so ASCII lines after the first few are left out."""
    sample = bytearray()
    with open_bytes(path) as file:
        while len(sample) < _SAMPLE_BYTES and (line := file.readline(_SAMPLE_BYTES)):
            if len(sample) < _START_BYTES or not line.isascii() or b"\0" in line:
                sample += line
    return bytes(sample)


def _detect(sample: bytes) -> str:
    """chardet decides, unless the file is Unicode with a little damage: one bad byte makes it rule
    Unicode out, and garble all the rest with a code page."""
    import chardet

    if re.match(rb"(\xff\xfe|\xfe\xff)(?!\0\0)", sample):  # UTF-16's mark, and not UTF-32's.
        return "utf-16"
    text = sample.decode(errors="moot.mark")
    bad = text.count(_BAD_MARK) + text.count("\0")  # NULs are a sign of unmarked UTF-16.
    if 3 * bad <= len(re.findall(f"[^\0-\x7f{_HALF_MARK}{_BAD_MARK}]", text)):
        return "utf-8"
    era = chardet.EncodingEra.MODERN_WEB
    found = chardet.detect(sample, encoding_era=era, prefer_superset=True)
    return codecs.lookup(found["encoding"] or "utf-8").name
