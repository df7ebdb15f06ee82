"""Each format turns batches of rows into pieces of a file, so that no file is held whole."""

import codecs
import csv
import io
import types
import typing
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel
from pydantic_core import to_json

from moot.lib.downloads.json_lines import escape_line_ends
from moot.lib.downloads.spreadsheets import as_cell
from moot.lib.downloads.streaming import Sink
from research.exports import chat
from research.exports.columns import DecisionRow
from research.exports.rows import Row

FormatName = Literal["jsonl", "csv", "parquet", "sft"]
_Batches = Iterable[list[Row]]
_BYTES_A_ROW_GROUP = 4 * 1024 * 1024
_CHATS_AT_ONCE = 100  # Each repeats the policy.


@dataclass(frozen=True)
class Format:
    title: str
    suffix: str
    content_type: str
    write: Callable[[_Batches], Iterator[bytes]]


def _jsonl(batches: _Batches) -> Iterator[bytes]:
    for rows in batches:
        lines = b"".join(to_json(row) + b"\n" for row in rows)
        yield escape_line_ends(lines.decode()).encode()


def _sft(batches: _Batches) -> Iterator[bytes]:
    size = _CHATS_AT_ONCE
    parts = (rows[at : at + size] for rows in batches for at in range(0, len(rows), size))
    return _jsonl(map(chat.examples, parts))


def _csv(batches: _Batches) -> Iterator[bytes]:
    def lines(rows: Iterable[Iterable[Any]]) -> bytes:
        file = io.StringIO()
        csv.writer(file).writerows(rows)
        return file.getvalue().encode()

    # Without the mark, Excel reads the file in the local code page.
    yield codecs.BOM_UTF8 + lines([DecisionRow.model_fields])
    for rows in batches:
        yield lines(map(_cell, row.values()) for row in rows)


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        return as_cell(value)
    return to_json(value).decode() if isinstance(value, dict | list) else value


def _parquet(batches: _Batches) -> Iterator[bytes]:
    import pyarrow  # Slow to import.
    from pyarrow import parquet

    schema, sink = pyarrow.schema(list(_arrow_type(DecisionRow))), Sink()
    pool = pyarrow.system_memory_pool()  # The default one keeps what has been freed.
    with parquet.ParquetWriter(sink, schema, compression="zstd", memory_pool=pool) as writer:
        group = []
        for rows in batches:
            flat = [row | {"metadata": to_json(row["metadata"]).decode()} for row in rows]
            group.append(pyarrow.RecordBatch.from_pylist(flat, schema))
            if sum(each.nbytes for each in group) > _BYTES_A_ROW_GROUP:
                writer.write_table(pyarrow.Table.from_batches(group))
                group = []
                yield sink.take()
        writer.write_table(pyarrow.Table.from_batches(group, schema))
    yield sink.take()


def _arrow_type(kind: Any) -> Any:
    """A dictionary is JSON text, since its keys differ from one set to the next."""
    import pyarrow

    if isinstance(kind, types.UnionType):
        return _arrow_type(typing.get_args(kind)[0])
    if typing.get_origin(kind) is list:
        return pyarrow.list_(_arrow_type(typing.get_args(kind)[0]))
    if typing.get_origin(kind) is None and issubclass(kind, BaseModel):
        return pyarrow.struct({k: _arrow_type(f.annotation) for k, f in kind.model_fields.items()})
    plain = {int: pyarrow.int64(), float: pyarrow.float64(), bool: pyarrow.bool_()}
    return plain.get(kind, pyarrow.string())


FORMATS = {
    "jsonl": Format("JSON Lines", "jsonl", "application/x-ndjson", _jsonl),
    "csv": Format("CSV", "csv", "text/csv; charset=utf-8", _csv),
    "parquet": Format("Parquet", "parquet", "application/vnd.apache.parquet", _parquet),
    "sft": Format("Chat examples (SFT)", "sft.jsonl", "application/x-ndjson", _sft),
}
