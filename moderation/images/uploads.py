"""Turns an untrusted file into an image that is safe to store and serve."""

import hashlib

from django.conf import settings

from moderation.models import Image
from moot.lib.images import Picture, check_size, clean_one
from moot.lib.isolation import run_isolated


def read(content: bytes) -> Image:
    """An unsaved image."""
    check_size(len(content))
    (picture,) = run_isolated(clean_one, content, size=settings.MOOT_MAX_IMAGE_PIXELS)
    return as_image(picture)


def as_image(picture: Picture) -> Image:
    return Image(
        digest=hashlib.sha256(picture.content).hexdigest(),
        content_type=f"image/{picture.format.lower()}",
        width=picture.size[0],
        height=picture.size[1],
        content=picture.content,
    )
