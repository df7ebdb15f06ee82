"""A bank of ready-made posts, read from `{Topic}/angle_{0|1}/{persona}.jsonl`."""

import json
import re
import unicodedata
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from simulation.engine.vocabulary import ANGLES, FRAMINGS, PERSONAS

FORMAT = 1
MIN_TOPICS, MAX_TOPICS = 2, 10_000
MAX_BYTES = 200_000_000
MAX_CHARACTERS = 2_000

LAYOUT = "{Topic}/angle_{0|1}/{persona}.jsonl"
TEXT_KEYS = ("text", "content", "post")
FRAMING_NAMES = {name: position for position, name in enumerate(FRAMINGS)}
FRAMING_NAMES["skeptical"] = FRAMING_NAMES["sceptical"]

# Not str.splitlines, which also breaks at U+2028 and others that a JSON string may hold.
LINE_BREAK = re.compile(r"\r\n|\r|\n")
# PostgreSQL cannot store NUL, and UTF-8 cannot encode a surrogate.
UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")

# A text, and the position of its framing if it is marked with one.
Entry = tuple[str, int | None]


class BankError(ValueError):
    """A bank cannot be used. The message is one line that says where and why."""


class Bank:
    def __init__(self, topics: Sequence[str], files: Sequence[Sequence[Entry]]) -> None:
        """`files` is ordered by topic, then angle, then persona."""
        self.topics: Sequence[str] = tuple(topics)
        self._files = files
        # Filled on first use: a simulation touches few of the files.
        self._choices: list[list[list[str]] | None] = [None] * len(files)

    def post(self, topic: int, angle: int, persona: int, framing: int, variant: int) -> str:
        # int() because NumPy's narrow integers would overflow.
        position = (int(topic) * len(ANGLES) + int(angle)) * len(PERSONAS) + int(persona)
        if (choices := self._choices[position]) is None:
            choices = self._choices[position] = _by_framing(self._files[position])
        texts = choices[framing]
        return texts[int(variant) % len(texts)]

    @classmethod
    def read(cls, folder: Path) -> Self:
        try:
            topics = _find_topics(folder)
            paths = [path for topic in topics.values() for path in _find_files(topic)]
            if sum(path.stat().st_size for path in paths) > MAX_BYTES:
                raise _error(folder, f"the bank is over {MAX_BYTES // 10**6} MB")
            return cls(list(topics), [_read_file(path) for path in paths])
        except OSError as error:
            raise _error(error.filename or folder, error.strerror or str(error)) from error

    def to_bytes(self) -> bytes:
        """One byte for the format number, then compressed JSON."""
        content = json.dumps([self.topics, self._files], ensure_ascii=False, separators=(",", ":"))
        return bytes([FORMAT]) + zlib.compress(content.encode())

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """The bank that `to_bytes` stored."""
        if data and data[0] != FORMAT:
            raise BankError(f"The stored bank has format {data[0]}; this release reads {FORMAT}.")
        try:
            topics, files = json.loads(zlib.decompress(data[1:]))
            return cls(topics, files)
        except (zlib.error, ValueError, TypeError) as error:
            raise BankError("The stored bank is damaged.") from error


def _by_framing(entries: Sequence[Entry]) -> list[list[str]]:
    every = [text for text, _ in entries]
    return [
        [text for text, marked in entries if marked == framing] or every
        for framing in range(len(FRAMINGS))
    ]


def _error(place: Path | str, cause: str) -> BankError:
    # A file's name may hold line breaks, or bytes that cannot be printed.
    message = " ".join(f"{place}: {cause}.".splitlines())
    return BankError(message.encode(errors="backslashreplace").decode())


def _find_topics(folder: Path) -> dict[str, Path]:
    """Each topic's display name and folder, in alphabetical order."""
    found: dict[str, tuple[str, Path]] = {}
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or path.name == "__MACOSX" or not path.is_dir():
            continue
        # macOS stores accents decomposed, which would otherwise change the order.
        name = " ".join(unicodedata.normalize("NFC", path.name).replace("_", " ").split())
        if not name or UNSTORABLE.search(name):
            raise _error(path, "the folder's name is blank or is not valid Unicode")
        if (key := name.casefold()) in found:
            raise _error(path, f"names the same topic as {found[key][1].name}")
        found[key] = name, path
    if not MIN_TOPICS <= len(found) <= MAX_TOPICS:
        raise _error(
            folder,
            f"a bank needs {MIN_TOPICS} to {MAX_TOPICS:,} topic folders, laid out as {LAYOUT}, "
            f"and this has {len(found):,}",
        )
    return dict(found[key] for key in sorted(found))


def _find_files(topic: Path) -> list[Path]:
    angles = _children(topic, [f"angle_{angle}" for angle in range(len(ANGLES))])
    names = [f"{persona}.jsonl" for persona in PERSONAS]
    paths = [path for angle in angles for path in _children(angle, names)]
    for path in paths:
        if not path.is_file():
            raise _error(path, "not an ordinary file")
    return paths


def _children(folder: Path, names: list[str]) -> list[Path]:
    """The entries of a folder that have these names, in any letter case."""
    found: dict[str, Path] = {}
    for path in sorted(folder.iterdir()):
        name = path.name.lower()
        if name in names and found.setdefault(name, path) is not path:
            raise _error(path, f"differs from {found[name].name} only in letter case; keep one")
    for name in names:
        if name not in found:
            raise _error(folder / name, f"missing; a bank is laid out as {LAYOUT}")
    return [found[name] for name in names]


def _read_file(path: Path) -> list[Entry]:
    data = path.read_bytes()
    encoding = json.detect_encoding(data)
    try:
        content = data.decode(encoding)
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(encoding, errors="replace")
        place = f"{path}, line {len(LINE_BREAK.split(before))}"
        raise _error(place, "not valid Unicode; save the file as UTF-8") from error
    entries = []
    for number, line in enumerate(LINE_BREAK.split(content), start=1):
        # Files that were joined end to end have a byte order mark at the start of each part.
        if (line := line.removeprefix("\ufeff")).strip():
            try:
                entries.append(_read_line(line))
            except ValueError as error:
                raise _error(f"{path}, line {number}", str(error)) from error
    if not entries:
        raise _error(path, "holds no posts")
    return entries


def _read_line(line: str) -> Entry:
    try:
        value = json.loads(line)
    except json.JSONDecodeError as error:
        raise ValueError(
            f"not valid JSON at column {error.colno} ({error.msg.removesuffix(' at')}); "
            "each line must be one JSON string or object"
        ) from error
    except RecursionError as error:
        raise ValueError("the JSON is nested too deeply") from error
    record = value if isinstance(value, dict) else {"text": value}
    fields = {key.lower(): field for key, field in record.items()}
    text = next((fields[key] for key in TEXT_KEYS if fields.get(key) is not None), None)
    if not isinstance(text, str):
        raise ValueError('expected a string, or an object with a string in "text"')
    if not (text := text.strip()):
        raise ValueError("the text is empty")
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"the text has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}")
    if found := UNSTORABLE.search(text):
        kind = "a NUL character" if found[0] == "\0" else "a lone surrogate"
        raise ValueError(f"the text holds {kind} (U+{ord(found[0]):04X})")
    return text, _read_framing(fields.get("framing"))


def _read_framing(value: object) -> int | None:
    name = "" if value is None else str(value).strip().lower()
    if name and name not in FRAMING_NAMES:
        raise ValueError(f"the framing {name[:40]!r} is not one of {', '.join(FRAMINGS)}")
    return FRAMING_NAMES.get(name)
