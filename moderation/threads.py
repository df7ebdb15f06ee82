"""The messages that came before a post, oldest first. A post holds them in `metadata["thread"]`."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError

from moot.lib.json_values import from_python
from precedents.sameness import THREAD_HEADING, split_context, wording

Message = dict[str, str]  # Its `author`, which is empty where unknown, and its `text`.

MOST_MESSAGES = 200
LONGEST_AUTHOR = 100
TOO_LONG = "too_long"  # The code of an error for a thread that is past a limit.
# What chat logs call them, the most telling first.
_AUTHORS = ("author", "username", "name", "user", "speaker", "sender", "from", "role", "id")
_TEXTS = ("text", "content", "body", "message", "value")
# A name is at most three words with no sentence's punctuation, so that prose is not taken for one.
_NAMED_LINE = re.compile(r"((?:[\w@#./'’-]{1,30} ){0,2}[\w@#./'’-]{1,30}): +(\S.*)")
_LIST_OF_OBJECTS = re.compile(r"""\[\s*\{\s*["']""")


def read_thread(cell: str) -> list[Message]:
    """From a list of messages, two or more lines that are all "name: text", or one message."""
    cell = cell.strip()
    items = _as_list(cell)
    if items is None:
        lines = [_NAMED_LINE.fullmatch(line.strip()) for line in cell.split("\n") if line.strip()]
        named = [{"author": line[1], "text": line[2]} for line in lines if line]
        items = [*named] if len(named) == len(lines) > 1 else [cell]
    _check_count(items)
    messages = (_message(item, number) for number, item in enumerate(items, 1))
    thread = [each for each in messages if each["text"]]
    check_thread(thread)
    return thread


def check_thread(thread: Any) -> None:
    """Raise a ValidationError unless a post may hold this."""
    if not isinstance(thread, list) or not all(map(_is_message, thread)):
        raise ValidationError("A thread must be a list of messages, each an author and a text.")
    _check_count(thread)
    size = sum(len(each["text"]) for each in thread)
    if size > (limit := settings.MOOT_MAX_POST_CHARS):
        raise ValidationError(
            f"The thread has {size:,} characters; the limit is {limit:,}, as for a post "
            "(MOOT_MAX_POST_CHARS). Keep the latest messages.",
            code=TOO_LONG,
        )
    for number, each in enumerate(thread, 1):
        if len(each["author"]) > LONGEST_AUTHOR:
            raise ValidationError(
                f"The author of message {number} of the thread has more than {LONGEST_AUTHOR} "
                "characters."
            )
        if not each["text"].strip():
            raise ValidationError(f"Message {number} of the thread has no text.")
        if "\0" in each["author"] + each["text"]:
            raise ValidationError(
                f"Message {number} of the thread has a null character, which cannot be stored."
            )


def thread_of(post: Mapping[str, Any]) -> list[Message]:
    """Of a post as a revision holds it. Each database keeps a message's keys in its own order."""
    return [{"author": m["author"], "text": m["text"]} for m in post["metadata"].get("thread", ())]


def as_lines(thread: Sequence[Message]) -> str:
    """A message a line. Its further lines are indented, so that none can pass for a message."""
    lines = []
    for each in thread:
        author, (first, *rest) = " ".join(each["author"].split()), each["text"].strip().splitlines()
        lines.append(f"{author}: {first}" if author or ": " in first else first)
        lines += [f"  {line}" for line in rest]
    return "\n".join(lines)


def from_lines(typed: str) -> list[Message]:
    """The reverse of `as_lines`, for what a person types into a form."""
    items = []
    for lines in re.split(r"\n(?=\S)", typed.strip()):
        first, *rest = lines.split("\n")
        author, colon, text = first.partition(": ")
        if not colon or len(author) > LONGEST_AUTHOR:
            author, text = "", first
        text = "\n".join([text, *(re.sub("^ {1,2}", "", line) for line in rest)])
        items.append({"author": author.strip(), "text": text.strip()})
    return [each for each in items if each["text"]]


def as_context(thread: Sequence[Message]) -> str:
    """How a precedent's context begins, if its post came after these messages."""
    return THREAD_HEADING + as_lines(thread) if thread else ""


def from_context(context: str) -> dict[str, Any]:
    """A precedent's context as its `thread` and the `rest`."""
    lines, rest = split_context(context)
    return {"thread": from_lines(lines), "rest": rest}


def wordings(text: str, metadata: Mapping[str, Any]) -> list[str]:
    """Those of the precedents that decide this post. The last is the post's own.

    A precedent that records no thread may have been given in any, so it counts for all.
    """
    thread = metadata.get("thread")
    return [text, wording(text, as_context(thread))] if thread else [text]


def _as_list(cell: str) -> list[Any] | None:
    """JSON, or a list as pandas writes one. None for words, such as "[deleted]"."""
    if not cell.startswith(("[", "{")):
        return None
    try:
        value = json.loads(cell)
    except (ValueError, RecursionError):
        value = from_python(cell)
    if isinstance(value, list | dict):
        return value if isinstance(value, list) else [value]
    if _LIST_OF_OBJECTS.match(cell):
        raise ValidationError("The thread starts as a list of messages, but is not valid JSON.")
    return None


def _message(item: Any, number: int) -> Message:
    if item is None or isinstance(item, str):
        return {"author": "", "text": _storable(item or "")}
    fields = {str(k).casefold(): v for k, v in item.items()} if isinstance(item, dict) else {}
    text = _first(fields, _TEXTS)
    if isinstance(text, list):  # A chat API's parts, of which some may be pictures.
        text = "\n".join(map(_part, text))
    if fields.keys().isdisjoint(_TEXTS) or isinstance(text, dict):
        raise ValidationError(
            f"Message {number} of the thread has no text. Give each message as text, or as an "
            f"object that has one of: {', '.join(_TEXTS)}."
        )
    author = _first(fields, _AUTHORS[:-1])  # A message's own id names nobody.
    if isinstance(author, dict):
        author = _first(author, _AUTHORS)
    return {"author": " ".join(_storable(str(author)).split()), "text": _storable(str(text))}


def _first(fields: Mapping[str, Any], names: Sequence[str]) -> Any:
    return next((fields[name] for name in names if fields.get(name) not in (None, "")), "")


def _part(part: Any) -> str:
    if isinstance(part, dict):
        return str(part["text"] if "text" in part else f"[{part.get('type', 'attachment')}]")
    return str(part)


def _storable(text: str) -> str:
    """An escape can give half of a character, which becomes U+FFFD as it does in a post."""
    whole = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return whole.replace("\r\n", "\n").replace("\r", "\n").strip()


def _is_message(item: Any) -> bool:
    has_keys = isinstance(item, dict) and item.keys() == {"author", "text"}
    return has_keys and all(isinstance(value, str) for value in item.values())


def _check_count(items: Sequence[Any]) -> None:
    if len(items) > MOST_MESSAGES:
        raise ValidationError(
            f"The thread has {len(items):,} messages; the limit is {MOST_MESSAGES}. Keep the "
            "latest ones.",
            code=TOO_LONG,
        )
