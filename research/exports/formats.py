"""Each format turns batches of rows into pieces of a file, so that no file is held whole."""

import codecs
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
from research.exports.batches import NAMES, Batch, Row
from research.exports.columns import DecisionRow

FormatName = Literal["jsonl", "csv", "parquet", "sft"]
_Batches = Iterable[Batch]
_BYTES_A_ROW_GROUP = 12 * 1024 * 1024
# A reader skips a row group by its least and greatest values, which helps only where they cluster.
_ORDERED = ["decision_id", "run_id", "set", "decided_at"]
_CHATS_AT_ONCE = 100  # Each repeats the policy.


@dataclass(frozen=True)
class Format:
    title: str
    suffix: str
    content_type: str
    write: Callable[[_Batches], Iterator[bytes]]
    is_typed: bool = False  # Otherwise a reader guesses each column's type from the first rows.


def json_lines(batches: Iterable[Iterable[Row]]) -> Iterator[bytes]:
    for rows in batches:
        yield _as_lines(map(to_json, rows))


def _jsonl(batches: _Batches) -> Iterator[bytes]:
    def members(name: str, values: Iterable[Any]) -> Iterator[bytes]:
        return map((to_json(name) + b":").__add__, map(to_json, values))

    for batch in batches:
        yield _as_lines(map(b"{%s}".__mod__, batch.joined(b",", members)))


def _as_lines(objects: Iterable[bytes]) -> bytes:
    lines = b"\n".join([*objects, b""])
    return lines if lines.isascii() else escape_line_ends(lines.decode()).encode()


def _sft(batches: _Batches) -> Iterator[bytes]:
    size, lists = _CHATS_AT_ONCE, map(list, batches)
    parts = (rows[at : at + size] for rows in lists for at in range(0, len(rows), size))
    return json_lines(map(chat.examples, parts))


def _csv(batches: _Batches) -> Iterator[bytes]:
    """The bytes that `csv.writer` gives, which would quote a shared cell again in every row."""
    # Without the mark, Excel reads the file in the local code page.
    yield codecs.BOM_UTF8 + f"{','.join(NAMES)}\r\n".encode()
    for batch in batches:
        rows = batch.joined(",", lambda _, values: map(_cell, values))
        yield "\r\n".join([*rows, ""]).encode()


def _cell(value: Any) -> str:
    if value is None or value == "":
        return ""
    if isinstance(value, str):
        text = as_cell(value)
    elif isinstance(value, (dict, list)):
        text = to_json(value).decode()
    else:
        return str(value)
    if '"' in text or "," in text or "\n" in text or "\r" in text:
        return '"' + text.replace('"', '""') + '"'
    return text


def _parquet(batches: _Batches) -> Iterator[bytes]:
    import pyarrow  # Slow to import.
    from pyarrow import parquet

    schema, sink = pyarrow.schema(list(_arrow_type(DecisionRow))), Sink()
    pool = pyarrow.system_memory_pool()  # The default one keeps what has been freed.
    options = {"compression": "zstd", "write_statistics": _ORDERED, "memory_pool": pool}
    with parquet.ParquetWriter(sink, schema, **options) as writer:
        group, size = [], 0
        for batch in filter(None, batches):
            group.append(_as_arrow(batch, schema))
            if (size := size + group[-1].get_total_buffer_size()) > _BYTES_A_ROW_GROUP:
                writer.write_table(pyarrow.Table.from_batches(group))
                group, size = [], 0
                yield sink.take()
        writer.write_table(pyarrow.Table.from_batches(group, schema))
    yield sink.take()


def _as_arrow(batch: Batch, schema: Any) -> Any:
    import pyarrow

    arrays: dict[str, Any] = {}
    kinds = dict(zip(NAMES, schema.types, strict=True))
    for part in batch.parts:
        columns = dict(part.columns)
        if "metadata" in columns:
            columns["metadata"] = [to_json(each).decode() for each in columns["metadata"]]
        made = [pyarrow.array(values, kinds[name]) for name, values in columns.items()]
        if part.places is not None:
            places = pyarrow.array(part.places, pyarrow.int32())
            made = pyarrow.record_batch(made, list(columns)).take(places).columns
        arrays.update(zip(columns, made, strict=True))
    return pyarrow.record_batch([arrays[name] for name in NAMES], schema=schema)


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
    "parquet": Format(
        "Parquet", "parquet", "application/vnd.apache.parquet", _parquet, is_typed=True
    ),
    "sft": Format("Chat examples (SFT)", "sft.jsonl", "application/x-ndjson", _sft),
}
