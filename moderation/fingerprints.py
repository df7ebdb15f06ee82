"""Recognises a post in whichever case or set it stands."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import Any

from moderation.threads import wordings
from moot.lib.spool import batches
from moot.lib.writes.inserts import Write, execute, values_sql
from precedents.sameness import plain

# Each case's id, with its new revision's posts.
_Revised = Iterable[tuple[int, Sequence[Mapping[str, Any]]]]
# The ORM takes several times longer over the rows of a large import.
_INSERT = "INSERT INTO moderation_fingerprint (case_id, position, digest) {} ON CONFLICT DO NOTHING"


def digest_of(text: str, image: str | None = None) -> int:
    """`text` is a `wording`. Other columns are ignored, since two imports may keep different ones.

    Digests are stored, so a change here needs a migration.
    """
    content = f"{image or ''}\n{plain(text)}".encode()
    return int.from_bytes(hashlib.blake2b(content, digest_size=8).digest(), signed=True)


def digest_of_post(post: Mapping[str, Any]) -> int:
    """As a revision holds it."""
    return digest_of(wordings(post["text"], post.get("metadata", {}))[-1], post.get("image"))


def recording(revised: _Revised) -> Iterator[Write]:
    """Whatever writes a revision with new posts stores these too."""
    rows = [
        (case, position, digest_of_post(post))
        for case, posts in revised
        for position, post in enumerate(posts)
    ]
    for some in batches(rows):
        yield partial(execute, _INSERT.format(values_sql(len(some), 3)), [*chain(*some)])
