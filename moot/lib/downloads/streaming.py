"""Files that are made while they are sent, in little memory."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from typing import Any

from django.db import connection
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header


def download(chunks: Iterator[bytes], name: str, content_type: str) -> StreamingHttpResponse:
    headers = {
        "Content-Disposition": content_disposition_header(True, name) or "",
        "Cache-Control": "no-store",
    }
    chunks = _releasing_connection(chunks)
    return StreamingHttpResponse(chunks, content_type=content_type, headers=headers)


def zipped(files: Iterable[tuple[str, Iterable[str]]]) -> Iterator[bytes]:
    sink = Sink()
    with zipfile.ZipFile(sink, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, texts in files:
            with archive.open(name, "w", force_zip64=True) as member:
                for text in texts:
                    member.write(text.encode())
                    if len(sink.held) > 256 * 1024:
                        yield sink.take()
    yield sink.take()


class Sink(io.RawIOBase):
    """A file that holds what is written to it only until that is taken."""

    def __init__(self) -> None:
        self.held = bytearray()

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.held += data
        return len(data)

    def take(self) -> bytes:
        data, self.held = bytes(self.held), bytearray()
        return data


def _releasing_connection(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """A slow reader must not hold one of the pool's few connections between chunks."""
    for chunk in chunks:
        if connection.vendor != "sqlite" and not connection.in_atomic_block:
            connection.close()
        yield chunk
