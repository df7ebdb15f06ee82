"""What differs between two versions of a policy, word by word."""

from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import NamedTuple

from django.utils.html import format_html
from django.utils.safestring import SafeString

from precedents.models import PolicyVersion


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
    before, after = old.split(), new.split()
    parts = []
    for change, i, j, k, m in SequenceMatcher(None, before, after).get_opcodes():
        if change in {"delete", "replace"}:
            parts.append(format_html("<del>{}</del>", " ".join(before[i:j])))
        if change != "delete":
            markup = "{}" if change == "equal" else "<ins>{}</ins>"
            parts.append(format_html(markup, " ".join(after[k:m])))
    return SafeString(" ".join(parts))
