"""Which clauses a reason cites."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

__all__ = ["Clause", "cited_in", "clauses_from"]

# A reason that names more clauses than this is a list of guesses.
_MOST_CITED = 2
# Thai, kana and Chinese characters. In a script without spaces, a word may start at any of them.
_UNSPACED = r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f]"
_IN_A_WORD = r"[\w\u0300-\u036f\u064b-\u065f]"  # With accents and Arabic vowel signs.
_WORD_START = rf"(?:(?<!{_IN_A_WORD})|(?<={_UNSPACED})|(?={_UNSPACED}))"


@dataclass(frozen=True)
class Clause:
    key: str
    title: str
    keywords: tuple[str, ...] = ()


def clauses_from(published: Iterable[Mapping[str, Any]]) -> list[Clause]:
    """From the form in which a policy's version stores them."""
    return [Clause(each["key"], each["title"], tuple(each["keywords"])) for each in published]


def cited_in(reason: str, clauses: Iterable[Clause]) -> tuple[str, ...]:
    """The keys of the clauses whose key, title or keyword starts a word of the reason."""
    text = _fold(reason)
    cited = tuple(clause.key for clause in clauses if _pattern(clause).search(text))
    return cited if len(cited) <= _MOST_CITED else ()


def _fold(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


@lru_cache(maxsize=4096)
def _pattern(clause: Clause) -> re.Pattern[str]:
    names = filter(None, map(_fold, (clause.key, clause.title, *clause.keywords)))
    return re.compile(rf"{_WORD_START}(?:{'|'.join(map(re.escape, names))})")
