"""Recognises a stored case by its text and thread."""

import json

from moderation.importing.proposal import CaseCells, CaseEntry
from moderation.models import CaseSet
from moderation.threads import Message, as_lines

Hashes = tuple[int, int]


def hashes(text: str, thread: list[Message] | None) -> Hashes:
    return hash(text), hash(as_lines(thread)) if thread else 0


def stored_texts(case_set: CaseSet) -> dict[Hashes, str]:
    """The id of the earliest case with each."""
    cases = case_set.cases.filter(posts__isnull=False).order_by("-pk")
    rows = cases.values_list("posts__text", "posts__metadata__thread", "key").iterator()
    return {hashes(text, thread): key for text, thread, key in rows}


def take_stored_ids(entries: list[CaseEntry], ids: dict[Hashes, str]) -> None:
    """Otherwise a week without ids would count again the rows that it shares with one that had
    them. Each id is given once."""
    for entry in entries if ids else ():
        if isinstance(cells := entry.content, CaseCells):
            entry.id = ids.pop(hashes(cells.text, json.loads(cells.thread or "[]")), entry.id)
