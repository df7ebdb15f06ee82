"""Reads a gzipped file as the file inside it. Nothing is unzipped to disk."""

import gzip
import zlib
from pathlib import Path
from typing import BinaryIO, cast

from django.core.exceptions import ValidationError

from moot.lib.tables import limits

DAMAGE = (gzip.BadGzipFile, zlib.error, EOFError)


def is_gzipped(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == b"\x1f\x8b"


def open_bytes(path: Path) -> BinaryIO:
    """Call `checked_size` first, which finds any damage."""
    return cast(BinaryIO, gzip.open(path)) if is_gzipped(path) else path.open("rb")


def checked_size(path: Path) -> int:
    """The size once unzipped. It is counted, since the one that gzip records can be wrong."""
    limits.check_size(size := path.stat().st_size)
    if not is_gzipped(path):
        return size
    size = 0
    try:
        with gzip.open(path) as file:
            while chunk := file.read(1 << 20):
                limits.check_size(size := size + len(chunk), "Unzipped, the file")
    except DAMAGE as error:
        raise ValidationError(
            "The gzip file is damaged or cut short. Download it or compress it again."
        ) from error
    return size
