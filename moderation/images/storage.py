"""Stored images: how a revision, a page and an agent refer to one."""

from base64 import b64encode
from collections.abc import Iterable
from typing import Any

from django.core.signing import Signer
from django.urls import reverse
from django.utils.crypto import constant_time_compare

from moderation.models import Image
from players.models import User
from players.permissions import may_see_any_image

_REFERENCE = "sha256:"


def store(images: Iterable[Image]) -> None:
    Image.objects.bulk_create(images, batch_size=10, ignore_conflicts=True)


def reference_in(post: dict[str, Any]) -> str | None:
    """What an observation holds until someone needs the bytes."""
    return _REFERENCE + post["image"] if "image" in post else None


def data_url(reference: str) -> str:
    image = Image.objects.get(pk=reference.removeprefix(_REFERENCE))
    return f"data:{image.content_type};base64,{b64encode(image.content).decode()}"


def url_for(user: User, digest: str) -> str:
    """Grants this user the image, so call it only from a page that shows them its post."""
    query = None if may_see_any_image(user) else {"pass": _signature(user, digest)}
    return reverse("image", args=[digest], query=query)


def may_see(user: User, digest: str, signature: str) -> bool:
    return may_see_any_image(user) or constant_time_compare(signature, _signature(user, digest))


def _signature(user: User, digest: str) -> str:
    return Signer(salt="moderation.images").signature(f"{user.pk}:{digest}")
