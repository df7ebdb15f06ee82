"""Finds the precedents that would give a post's answer away."""

from collections import defaultdict
from collections.abc import Collection

from precedents.models import Policy, Precedent
from precedents.sameness import plain
from precedents.search import library_of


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
