"""Precedents that give a post's answer away, and what the library does about them.

Cases live in a layer above this one, which sets `screen` when it starts.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable

from players.models import User
from precedents.models import Policy, Precedent
from precedents.sameness import plain
from precedents.search import library_of


class Screen:
    def hidden_from(self, user: User) -> Collection[int]:
        """The ids of the precedents to leave out of whatever this person reads."""
        return ()

    def shown_to(self, user: User, precedents: Iterable[Precedent]) -> None:
        """Told of the precedents that this person is about to read."""


screen = Screen()


def deciding(texts: Collection[str]) -> dict[str, set[int]]:
    """By text, the precedents that decide it word for word. Withdrawn ones keep their pages."""
    statuses = [Precedent.Status.SUPERSEDED, Precedent.Status.RETIRED]
    rows = Precedent.objects.filter(status__in=statuses).order_by()
    withdrawn = defaultdict(set)
    for pk, content in rows.values_list("pk", "content"):
        withdrawn[plain(content)].add(pk)
    libraries = [library_of(pk) for pk in Policy.objects.values_list("pk", flat=True)]
    return {
        text: withdrawn[plain(text)].union(*(each.with_content(text) for each in libraries))
        for text in texts
    }
