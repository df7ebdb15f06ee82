"""Image files for tests, and posts that carry them."""

from io import BytesIO

from PIL import Image

from moderation.images import storage as images
from moderation.images import uploads
from tests.support.cast import revise


def picture(kind="PNG", colour="red", size=(60, 40), mode="RGB", **options):
    Image.new(mode, size, colour).save(file := BytesIO(), kind, **options)
    return file.getvalue()


def attach(case, content=None, post=0):
    images.store([image := uploads.read(content or picture())])
    case.posts.filter(pk=case.posts.all()[post].pk).update(image=image)
    revise(case=case, by=None)
    return image
