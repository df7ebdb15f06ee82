"""Image files for tests, and posts that carry them."""

from io import BytesIO

from PIL import Image

from moderation import image_files, images
from moderation.curation import revise


def picture(kind="PNG", colour="red", size=(60, 40), mode="RGB", **options):
    Image.new(mode, size, colour).save(file := BytesIO(), kind, **options)
    return file.getvalue()


def attach(case, content=None, post=0):
    images.store([image := image_files.read(content or picture())])
    case.posts.filter(pk=case.posts.all()[post].pk).update(image=image)
    revise(case=case, by=None)
    return image
