"""Which clauses a reason cites."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import regex

__all__ = ["Clause", "cited_in"]

# A reason that names more clauses than this is a list of guesses.
_MOST_CITED = 2
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]"


@dataclass(frozen=True)
class Clause:
    key: str
    title: str
    keywords: tuple[str, ...] = ()


def cited_in(reason: str, clauses: Iterable[Clause]) -> tuple[str, ...]:
    """The keys of the clauses whose key, title or keyword starts a word of the reason."""
    text = _fold(reason)
    cited = tuple(clause.key for clause in clauses if _pattern(clause).search(text))
    return cited if len(cited) <= _MOST_CITED else ()


def _fold(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


@lru_cache(maxsize=4096)
def _pattern(clause: Clause) -> regex.Pattern[str]:
    names = filter(None, map(_fold, (clause.key, clause.title, *clause.keywords)))
    # In a script without spaces, a word may start at any character.
    word_start = rf"(?:(?<!\w)|(?<={_UNSPACED})|(?={_UNSPACED}))"
    return regex.compile(rf"{word_start}(?:{'|'.join(map(regex.escape, names))})")
