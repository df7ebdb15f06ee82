"""When a precedent decides a post word for word, and so would give its answer away."""

from collections import defaultdict
from collections.abc import Collection
from uuid import UUID

from precedents.models import Policy, Precedent

THREAD_HEADING = "Earlier messages:\n"
# By policy: its `library_stamp`, and the precedents that it then had, by the hash of their text.
_cache: dict[int, tuple[UUID, dict[int, list[int]]]] = {}


def plain(text: str) -> str:
    """Equal for texts that differ only in letter case and spacing."""
    return " ".join(text.casefold().split())


def split_context(context: str) -> tuple[str, str]:
    """The lines of the thread with which it begins, if it does, and the rest."""
    if not context.startswith(THREAD_HEADING):
        return "", context
    thread, _, rest = context.removeprefix(THREAD_HEADING).partition("\n\n")
    return thread, rest


def wording(text: str, context: str = "") -> str:
    """What tells one post from another. The same words in another thread are another post."""
    thread, _ = split_context(context)
    return f"{text} \0 {thread}" if thread else text


def text_hash(text: str) -> int:
    """Stands for the plain text in memory. It differs between processes, so never store it."""
    return hash(plain(text))


def deciding(texts: Collection[str]) -> dict[str, set[int]]:
    """For each `wording`, the precedents of any policy that decide it word for word.

    Superseded and retired ones count, since their pages can still be read.
    """
    policies = [_by_text(*each) for each in Policy.objects.values_list("pk", "library_stamp")]
    hashes = {text: text_hash(text) for text in texts}
    return {text: {pk for each in policies for pk in each.get(hashes[text], ())} for text in texts}


def _by_text(policy_id: int, stamp: UUID) -> dict[int, list[int]]:
    if (cached := _cache.get(policy_id)) and cached[0] == stamp:
        return cached[1]
    readable = Precedent.objects.filter(policy=policy_id).exclude(status=Precedent.Status.DRAFT)
    found = defaultdict(list)
    for pk, content, context in readable.order_by().values_list("pk", "content", "context"):
        found[text_hash(wording(content, context))].append(pk)
    _cache[policy_id] = stamp, found
    return found
