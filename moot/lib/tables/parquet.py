"""Parquet, read as the same rows would be from JSON Lines."""

import base64
import gzip
import math
import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError

from moot.lib.tables import limits, objects
from moot.lib.tables.checks import check_cells
from moot.lib.tables.compression import is_gzipped
from moot.lib.tables.table import Reading, Table, as_cell, distinct, excerpt

_ROWS_AT_ONCE = 200


def read(path: Path, how: Reading) -> Table:
    import pyarrow  # Slow to import.
    from pyarrow import parquet

    try:
        source = path
        if is_gzipped(path):  # Parquet is read out of order, and a gzip stream cannot be.
            source = pyarrow.BufferReader(gzip.decompress(path.read_bytes()))
        file = parquet.ParquetFile(source, pre_buffer=False, buffer_size=1 << 20)
        size = _checked_size(file.metadata)
        kept = [at for at, field in enumerate(file.schema_arrow) if not _is_row_number(field)]
        table = objects.tabulate(_records(file, kept), size)
    except MemoryError:
        raise
    except (pyarrow.ArrowException, OSError, UnicodeError) as error:
        raise ValidationError(
            "The Parquet file is damaged, cut short or encrypted. Download it or save it again."
        ) from error
    if len(kept) < len(file.schema_arrow):
        table.notes.append("The unnamed column of row numbers was left out.")
    return table


def _is_row_number(field: Any) -> bool:
    """pandas gives this name to an index that had none."""
    return bool(field.name.startswith("__index_level_") and field.type == "int64")


def _checked_size(metadata: Any) -> int:
    limits.check_rows(metadata.num_rows)
    limits.check_columns(metadata.num_columns, 1)
    size = sum(metadata.row_group(at).total_byte_size for at in range(metadata.num_row_groups))
    limits.check_size(size, "Unpacked, the file")
    check_cells(metadata.num_rows, metadata.num_columns, size)
    return int(size)


def _records(file: Any, kept: list[int]) -> Iterator[objects.Record]:
    fields = [file.schema_arrow.field(at) for at in kept]
    names, number = distinct([field.name for field in fields]), 0
    for batch in file.iter_batches(_ROWS_AT_ONCE, use_threads=False):
        columns = map(partial(_values, number + 1), fields, batch.select(kept).columns)
        for row in zip(*columns, strict=True):
            yield (number := number + 1), dict(zip(names, row, strict=True))


def _values(number: int, field: Any, column: Any) -> list[Any]:
    has_float32 = bool(re.search(r"\bfloat\b", str(field.type)))  # A float64 is a "double".
    try:
        values = [_as_in_json(v, has_float32) for v in column.to_pylist(maps_as_pydicts="strict")]
    except (ValueError, OverflowError, KeyError, TypeError) as error:
        raise ValidationError(
            f"From row {number}, column {excerpt(field.name)}: a value of the type "
            f"{excerpt(str(field.type))} cannot be read. Save the column as text."
        ) from error
    # Moot's own export has its metadata as JSON text.
    is_json = field.name == "metadata" or str(field.type) == "extension<arrow.json>"
    return list(map(_parsed_object, values)) if is_json else values


def _as_in_json(value: Any, has_float32: bool) -> Any:
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return None if math.isnan(value) else _shortest(value) if has_float32 else value
    if isinstance(value, list):
        return [_as_in_json(each, has_float32) for each in value]
    if isinstance(value, dict):
        return {as_cell(key): _as_in_json(each, has_float32) for key, each in value.items()}
    if isinstance(value, Decimal):
        return int(value) if value == int(value) else format(value, "f").rstrip("0")
    if isinstance(value, bytes):
        with suppress(UnicodeDecodeError):
            if b"\0" not in value:  # Some writers do not mark their text as text.
                return value.decode()
        return base64.b64encode(value).decode()
    return as_cell(value)


def _shortest(value: float) -> float:
    """In 32 bits, a score of 0.7 is 0.699999988, and would fall under a threshold of 0.7."""
    from numpy import float32

    return float(str(float32(value))) if float(float32(value)) == value else value


def _parsed_object(value: Any) -> Any:
    if isinstance(value, str) and value.startswith("{"):
        with suppress(ValidationError):
            return objects.parse(value, 1)
    return value
