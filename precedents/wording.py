"""What differs between two versions of a policy, word by word."""

from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import NamedTuple

import regex
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString

from precedents.models import PolicyVersion
from precedents.search.scripts import WITHOUT_SPACES

_UNSPACED = rf"[{WITHOUT_SPACES}\uff01-\uff65]"  # With their full-width punctuation.
# A line break, a word, or one character of a script without spaces; each with the spaces after it.
_TOKEN = regex.compile(rf"(?:\n|^[^\S\n]|(?={_UNSPACED})\X|(?:(?!{_UNSPACED})\S)+)[^\S\n]*")
_IS_UNSPACED = regex.compile(_UNSPACED).match
# Beyond this, matching on common tokens such as "the" takes seconds.
_MOST_COMPARED_EXACTLY = 2000


class Wording(NamedTuple):
    title: str = ""
    text: str = ""
    keywords: str = ""


@dataclass(frozen=True)
class Section:
    """A clause in both versions. The policy's own name and summary have no key."""

    key: str
    before: Wording
    after: Wording

    @property
    def differs(self) -> bool:
        return self.before != self.after

    @property
    def is_new(self) -> bool:
        return not self.before.title

    @property
    def is_removed(self) -> bool:
        return not self.after.title

    @property
    def is_reworded(self) -> bool:
        """Keywords help to read a reason, and are no part of the rule."""
        return self.before[:2] != self.after[:2]

    def marked(self) -> Wording:
        return Wording(*map(_marked, self.before, self.after))


def compare(earlier: PolicyVersion, later: PolicyVersion) -> list[Section]:
    before, after = _wordings(earlier), _wordings(later)
    gone = Wording()
    return [Section(key, before.get(key, gone), after.get(key, gone)) for key in after | before]


def _wordings(version: PolicyVersion) -> dict[str, Wording]:
    clauses = {
        each["key"]: Wording(each["title"], each["text"], ", ".join(each["keywords"]))
        for each in version.clauses
    }
    return {"": Wording(version.name, version.summary), **clauses}


def _marked(old: str, new: str) -> SafeString:
    """Lines are matched first, so that a long clause costs only as much as what changed in it."""
    before, after = old.splitlines(keepends=True), new.splitlines(keepends=True)
    parts = []
    for kind, i, j, k, m in SequenceMatcher(None, before, after).get_opcodes():
        was, now = "".join(before[i:j]), "".join(after[k:m])
        parts.append(escape(now) if kind == "equal" else _marked_by_word(was, now))
    return SafeString("".join(parts))


def _marked_by_word(old: str, new: str) -> SafeString:
    before, after = _TOKEN.findall(old), _TOKEN.findall(new)
    parts, shown = [], 0
    for i, j, k, m in _changes(before, after):
        parts.append(escape("".join(after[shown:k])))
        if i and k and before[i - 1].endswith(" ") and not after[k - 1].endswith(" "):
            parts.append(escape(" "))  # It was the last word of its line, or is now.
        deleted, inserted, shown = "".join(before[i:j]), "".join(after[k:m]), m
        if deleted and inserted and not _IS_UNSPACED(before[j - 1]):
            deleted = deleted.rstrip(" ") + " " * (not deleted.endswith("\n"))
        parts += [_within("del", deleted), _within("ins", inserted)]
    return SafeString("".join([*parts, escape("".join(after[shown:]))]))


def _changes(before: list[str], after: list[str]) -> list[list[int]]:
    """Each replaces before[i:j] with after[k:m]."""
    old, new = ([token.rstrip() or token[0] for token in tokens] for tokens in (before, after))
    matcher = SequenceMatcher(None, old, new, autojunk=len(new) > _MOST_COMPARED_EXACTLY)
    changes: list[list[int]] = []
    for kind, i, j, k, m in matcher.get_opcodes():
        if kind == "equal":
            continue
        # One character in common is chance, and would cut a rewritten phrase into pieces.
        if changes and i - changes[-1][1] == 1 and _IS_UNSPACED(old[i - 1]):
            changes[-1][1::2] = j, m
        else:
            changes.append([i, j, k, m])
    return changes


def _within(tag: str, text: str) -> SafeString:
    if not (words := text.rstrip(" ")):
        return SafeString("")
    visible = words if words.strip() else words.replace("\n", "¶\n")
    return format_html("<{0}>{1}</{0}>{2}", tag, visible, text[len(words) :])
