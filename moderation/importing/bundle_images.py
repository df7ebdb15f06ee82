"""A bundle's images, each once, under the digest by which its posts name it."""

import binascii
from base64 import b64decode, b64encode
from collections.abc import Iterator
from dataclasses import dataclass

from django.core.exceptions import ValidationError

from moderation import image_files
from moderation.importing.drafts import CaseDraft
from moderation.importing.faults import Faults, quoted
from moderation.models import CaseSet, Image, Post


@dataclass
class ImageDraft:
    digest: str
    base64: str


def pages(case_set: CaseSet) -> Iterator[list[ImageDraft]]:
    """One to a page, since each may be large."""
    posts = Post.objects.filter(case__case_set=case_set).exclude(image=None)
    for digest in sorted(set(posts.values_list("image", flat=True))):
        yield [ImageDraft(digest, b64encode(Image.objects.get(pk=digest).content).decode())]


def checked(drafts: list[ImageDraft], cases: list[CaseDraft]) -> list[Image]:
    """Checked as uploads are. One that must be encoded again is renamed in its posts."""
    faults, read = Faults(), {}
    given = {draft.digest: draft.base64 for draft in drafts}
    for case in cases:
        for post in filter(lambda post: post.image, case.posts):
            with faults.caught(f"Case {quoted(case.id)}"):
                if post.image not in read:
                    read[post.image] = _read(given.get(post.image))
                post.image = read[post.image].digest
    faults.raise_any()
    return list(read.values())


def _read(base64: str | None) -> Image:
    if base64 is None:
        raise ValidationError("Its image is not in the file.")
    try:
        content = b64decode(base64.encode(), validate=True)
    except binascii.Error:
        raise ValidationError("Its image is not valid base64.") from None
    return image_files.read(content, keep_if_clean=True)
