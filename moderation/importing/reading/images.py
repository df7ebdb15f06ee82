"""A bundle's images, each once, under the digest by which its posts name it."""

from base64 import b64encode
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings

from moderation.curation.drafts import CaseDraft
from moderation.images import uploads
from moderation.importing.faults import Faults, quoted
from moderation.importing.reading import splitting as parts
from moderation.models import CaseSet, Image, Post
from moot.lib.images import Picture
from moot.lib.isolation import run_isolated


@dataclass
class ImageDraft:
    digest: str
    base64: str


def pages(case_set: CaseSet) -> Iterator[list[ImageDraft]]:
    """One to a page, since each may be large."""
    posts = Post.objects.filter(case__case_set=case_set).exclude(image=None)
    for digest in sorted(set(posts.values_list("image", flat=True))):
        yield [ImageDraft(digest, b64encode(Image.objects.get(pk=digest).content).decode())]


class Images:
    """Those that these cases use, kept on disk."""

    def __init__(self, path: Path, cases: Iterable[CaseDraft]) -> None:
        users = {post.image: case.id for case in cases for post in case.posts if post.image}
        self._read: Iterable[tuple[str, Picture | str]] = ()
        if users:
            size = path.stat().st_size + settings.MOOT_MAX_IMAGE_PIXELS
            self._read = run_isolated(parts.images, path, set(users), size=size)
        faults = Faults()
        self.digests: dict[str, str] = {}  # One that had to be encoded again has a new one.
        for digest, picture in self._read:
            case = users.pop(digest)
            if isinstance(picture, str):
                faults.add_at(f"Case {quoted(case)}", picture)
            else:
                self.digests[digest] = uploads.as_image(picture).digest
        for case in users.values():
            faults.add_at(f"Case {quoted(case)}", "Its image is not in the file.")
        faults.raise_any()

    def __iter__(self) -> Iterator[Image]:
        return (uploads.as_image(each) for _, each in self._read if isinstance(each, Picture))
