"""Finds the precedents, of any policy, that would give a post's answer away."""

from collections import defaultdict
from collections.abc import Collection
from uuid import UUID

from precedents.models import Policy, Precedent
from precedents.sameness import text_hash

# By policy: its `library_stamp`, and the precedents that it then had, by the hash of their text.
_cache: dict[int, tuple[UUID, dict[int, list[int]]]] = {}


def deciding(texts: Collection[str]) -> dict[str, set[int]]:
    """By text, the precedents that decide it word for word. Withdrawn ones keep their pages."""
    policies = [_by_text(*each) for each in Policy.objects.values_list("pk", "library_stamp")]
    hashes = {text: text_hash(text) for text in texts}
    return {text: {pk for each in policies for pk in each.get(hashes[text], ())} for text in texts}


def _by_text(policy_id: int, stamp: UUID) -> dict[int, list[int]]:
    if (cached := _cache.get(policy_id)) and cached[0] == stamp:
        return cached[1]
    readable = Precedent.objects.filter(policy=policy_id).exclude(status=Precedent.Status.DRAFT)
    found = defaultdict(list)
    for pk, content in readable.order_by().values_list("pk", "content"):
        found[text_hash(content)].append(pk)
    _cache[policy_id] = stamp, found
    return found
