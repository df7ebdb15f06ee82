"""Decodes an untrusted image and encodes it afresh. Call it through `run_isolated`."""

from collections.abc import Iterator
from io import BytesIO
from typing import NamedTuple

from django.conf import settings
from django.core.exceptions import ValidationError
from PIL import Image as Pillow
from PIL import ImageOps, UnidentifiedImageError

LONGEST_SIDE = 1600
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF")
_LARGEST_PNG = 500_000  # A larger one is a photograph, which JPEG suits.
_BACKDROP = (200, 200, 200)  # Both black and white lettering can be read on it.
_ENDINGS = {"PNG": b"IEND\xaeB`\x82", "JPEG": b"\xff\xd9"}


class Picture(NamedTuple):
    content: bytes
    format: str
    size: tuple[int, int]


def clean_one(content: bytes) -> Iterator[Picture]:
    yield clean(content)


def check_size(size: int) -> None:
    if size > (most := settings.MOOT_MAX_IMAGE_BYTES):
        raise ValidationError(f"The image has {size:,} bytes; the limit is {most:,}.")


def clean(content: bytes, *, keep_if_clean: bool = False) -> Picture:
    """With `keep_if_clean`, an exported one keeps its bytes and its digest."""
    check_size(len(content))
    try:
        with Pillow.open(BytesIO(content), formats=_FORMATS) as opened:
            if opened.width * opened.height > settings.MOOT_MAX_IMAGE_PIXELS:
                raise Pillow.DecompressionBombError
            opened.load()
            if keep_if_clean and _is_clean(opened, content):
                return Picture(content, str(opened.format), opened.size)
            return _encoded(_pixels(opened), lossless=opened.format in {"PNG", "GIF", "WEBP"})
    except (Pillow.DecompressionBombError, Pillow.DecompressionBombWarning):
        most = settings.MOOT_MAX_IMAGE_PIXELS
        raise ValidationError(f"The image has too many pixels; the limit is {most:,}.") from None
    except UnidentifiedImageError:
        raise ValidationError("This is not a PNG, JPEG, WebP or GIF image.") from None
    except MemoryError:
        raise
    except Exception:  # Pillow's decoders have no one error for a bad file.
        raise ValidationError("The image is damaged or cut short.") from None


def _pixels(opened: Pillow.Image) -> Pillow.Image:
    """Upright, opaque and scaled down, in a new image that inherits no metadata."""
    source = ImageOps.exif_transpose(opened)
    if source.mode.startswith("I"):  # Conversion would clip 16-bit greys to white.
        source = source.point(lambda grey: grey / 256).convert("L")
    source = source.convert("RGBA")
    source.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Pillow.Resampling.LANCZOS)
    pixels = Pillow.new("RGB", source.size, _BACKDROP)
    pixels.paste(source, mask=source)
    return pixels


def _encoded(pixels: Pillow.Image, *, lossless: bool) -> Picture:
    if lossless:
        pixels.save(png := BytesIO(), "PNG")
        if png.tell() <= _LARGEST_PNG:
            return Picture(png.getvalue(), "PNG", pixels.size)
    pixels.save(jpeg := BytesIO(), "JPEG", quality=85)
    return Picture(jpeg.getvalue(), "JPEG", pixels.size)


def _is_clean(opened: Pillow.Image, content: bytes) -> bool:
    ending = _ENDINGS.get(str(opened.format))
    segments = [marker for marker, _ in getattr(opened, "applist", [])]
    return (
        bool(ending and content.endswith(ending))
        and opened.mode == "RGB"
        and max(opened.size) <= LONGEST_SIDE
        and all(str(name).startswith("jfif") for name in opened.info)
        and segments in ([], ["APP0"])
        and not getattr(opened, "private_chunks", None)
    )
