"""Which encoding a text file is in."""

import codecs
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import TextIO

from django.core.exceptions import ValidationError

from moot.lib.tables.table import excerpt

CHUNK = 1 << 20
MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
# Those that Windows saves in. With its whole list, the detector takes short files for rarer ones.
CODE_PAGES = {
    "cp1252": "Western",
    "cp1251": "Cyrillic",
    "cp1256": "Arabic",
    "gb18030": "Simplified Chinese",
    "cp932": "Japanese",
    "cp950": "Traditional Chinese",
    "cp949": "Korean",
    "cp1250": "Central European",
    "cp1253": "Greek",
    "cp1255": "Hebrew",
}
BEYOND_ASCII = re.compile(r"[^\0-\x7f]+")
# Western text has a few of these at a time among plain letters; other scripts come in long runs.
WESTERN_RUN = re.compile(r"[\xa0¡¿«»“„‚‘‹]*[À-ÿŒœ€£¥§©®™°±²·•ªº´½–—]{0,2}[\xa0«»”“‘’›…]*")
# What other scripts turn into when misread as Korean or Japanese, which seldom use these.
UNLIKELY = {
    "cp949": re.compile("[\u4e00-\u9fff\uf900-\ufaff]"),
    "cp932": re.compile("[\uff61-\uff9f]"),
}


@dataclass
class Text:
    path: Path
    encoding: str
    notes: list[str] = field(default_factory=list)

    def open(self) -> TextIO:
        """The file past its byte order mark, with every kind of line break read as \\n."""
        file = self.path.open(encoding=self.encoding)
        if file.read(1) != "\ufeff":
            file.seek(0)
        return file

    def has_more_lines_than(self, most: int) -> bool:
        with self.open() as file:
            while most > 0 and (chunk := file.read(CHUNK)):
                most -= chunk.count("\n")
        return most <= 0


def recognise(path: Path, encoding: str = "") -> Text:
    """An encoding in which the whole file can be read."""
    with path.open("rb") as file:
        start = file.read(4096)
    if encoding := encoding or _evident(start):
        return _checked(Text(path, encoding))
    if not _bad_line(path, "utf-8"):
        return Text(path, "utf-8")
    sample = _sample(path)
    as_utf8 = "".join(BEYOND_ASCII.findall(sample.decode(errors="replace")))
    if as_utf8.count("\ufffd") * 4 <= len(as_utf8) or not (encoding := _code_page(sample)):
        return _checked(Text(path, "utf-8"))
    example = next(iter(re.findall(r"[^,;\t\n]{0,15}[^\0-\x7f].*", sample.decode(encoding))), "")
    note = (
        f"The file is not UTF-8, so it was read as {CODE_PAGES[encoding]} ({encoding}). If "
        f"{excerpt(example)} looks wrong, give its encoding, or save it as CSV UTF-8."
    )
    return _checked(Text(path, encoding, [note]))


def _evident(start: bytes) -> str:
    for mark, encoding in MARKS.items():
        if start.startswith(mark):
            return encoding
    # In UTF-16 every comma and line break, whatever the script, has a NUL on the same side.
    big, little = start[0::2].count(0), start[1::2].count(0)
    if max(big, little) > max(1, len(start) // 200, 2 * min(big, little)):
        return "utf-16-be" if big > little else "utf-16-le"
    return ""


def _checked(text: Text) -> Text:
    try:
        line = _bad_line(text.path, text.encoding)
    except (LookupError, ValueError) as error:
        raise ValidationError(
            f"The file cannot be read in the encoding {excerpt(text.encoding)}. Give one such as "
            "utf-8, utf-16-le, cp1252, cp1251, cp1256, gbk or shift_jis."
        ) from error
    if line:
        raise ValidationError(
            f"Line {line} has bytes that are not {text.encoding.removesuffix('-sig')} text. "
            "Give the file's encoding, or save it as CSV UTF-8."
        )
    return text


def _bad_line(path: Path, encoding: str) -> int:
    """The first line that is not in this encoding, or 0."""
    try:
        with path.open(encoding=encoding) as file:
            while file.read(CHUNK):
                pass
    except UnicodeDecodeError:
        with path.open(encoding=encoding, errors="replace") as file:
            return next((number for number, line in enumerate(file, 1) if "\ufffd" in line), 1)
    return 0


def _sample(path: Path) -> bytes:
    """Lines that are not plain ASCII, which alone tell one code page from another."""
    sample = bytearray()
    with path.open(encoding="latin-1") as file:
        for line in file:
            if not line.isascii():
                sample += line.encode("latin-1")
                if len(sample) > CHUNK // 8:
                    break
    return bytes(sample)


def _code_page(sample: bytes) -> str:
    from charset_normalizer import from_bytes

    western = sample.decode("cp1252", errors="replace")
    runs = BEYOND_ASCII.findall(western)
    if "\ufffd" not in western and sum(map(bool, map(WESTERN_RUN.fullmatch, runs))) > 0.9 * len(
        runs
    ):
        return "cp1252"
    # English headers and labels would drown the few words that tell.
    words = b" ".join(re.findall(rb"[@-~]{0,30}[\x80-\xff][@-\xff]*", sample))
    likely = [page for page in CODE_PAGES if _is_likely(words, page)]
    best = from_bytes(words, cp_isolation=likely, threshold=0.5).best()
    return best.encoding if best and best.encoding in CODE_PAGES else ""


def _is_likely(words: bytes, page: str) -> bool:
    if page not in UNLIKELY:
        return True
    letters = "".join(BEYOND_ASCII.findall(words.decode(page, errors="replace")))
    return len(UNLIKELY[page].findall(letters)) < 0.2 * len(letters)
