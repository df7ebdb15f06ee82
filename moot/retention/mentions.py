"""Finding a person's name in text that others wrote."""

from functools import lru_cache

import regex

from precedents.search.scripts import JOINING_WORDS

# A letter or digit that would make a name part of a longer word. Some scripts leave no space there.
_JOINS = rf"(?:(?![{JOINING_WORDS}])[\p{{L}}\p{{N}}])"


def is_distinctive(name: str) -> bool:
    """Any file has a "7" in it. Counted in bytes, two Chinese characters are enough."""
    return len(name.encode()) > 2 and not name.isdecimal()


def names_any(names: list[str], *texts: str) -> bool:
    return any(_as_a_word(name).search(text) for name in names for text in texts)


@lru_cache
def _as_a_word(name: str) -> regex.Pattern[str]:
    before = f"(?<!{_JOINS})" if regex.match(_JOINS, name[:1]) else ""
    after = f"(?!{_JOINS})" if regex.match(_JOINS, name[-1:]) else ""
    return regex.compile(before + regex.escape(name) + after, regex.IGNORECASE)
