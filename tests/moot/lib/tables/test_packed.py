"""Parquet, and text that is gzipped."""

import gzip
import io
import json
import tarfile
from datetime import date, datetime
from decimal import Decimal

import pandas
import pyarrow
import pytest
from django.core.exceptions import ValidationError
from pyarrow import parquet

from tests.moderation.importing.loading import read_table

CSV = "id;text\n1;Привет, как дела у вас сегодня?\n2;Обед в полдень\n".encode("utf-16")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "file"


def contents(table):
    return table.columns, list(table.rows()), table.notes


@pytest.mark.parametrize("content", [CSV, b'{"a": 1}\n{"a": "\\ud83d"}\n'])
def test_a_gzipped_file_reads_as_the_one_inside(path, content):
    path.write_bytes(content)
    plain = contents(read_table(path))
    path.write_bytes(gzip.compress(content[:11]) + gzip.compress(content[11:]))
    assert contents(read_table(path, name="data.gz")) == plain
    assert len(plain[1]) == 2


def tarred():
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w") as archive:
        archive.addfile(tarfile.TarInfo("rows.csv"))
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (gzip.compress(CSV)[:-9], "damaged or cut short"),
        (gzip.compress(CSV)[:-8] + bytes(8), "damaged or cut short"),
        (gzip.compress(CSV)[:10] + b"\xff" * 30, "damaged or cut short"),
        (gzip.compress(b"a\n" * 60_000), "Unzipped.*MOOT_MAX_IMPORT_BYTES"),
        (gzip.compress(tarred()), "Unpack it first"),
        (gzip.compress(gzip.compress(CSV)), "gzipped twice"),
        (gzip.compress(b""), "is empty"),
    ],
    ids=range(7),
)
def test_faults_in_gzip(path, settings, content, message):
    settings.MOOT_MAX_IMPORT_BYTES = 100_000
    path.write_bytes(content)
    with pytest.raises(ValidationError, match=message):
        read_table(path)


def test_parquet_is_read_as_json_would_be(path):
    columns = {
        "id": pyarrow.array([2**64 - 1, None], "uint64"),
        "text": pyarrow.array([" a\r\nb ", "é"]).dictionary_encode(),
        "by": [{"name": "ana", "seen": True}, None],
        "tags": [[], None],
        "votes": [[{"on": date(2024, 1, 2), "p": float("nan")}], None],
        "score": pyarrow.array([0.7, float("nan")], "float32"),
        "at": [datetime(2024, 1, 2, 3, 4), datetime(2024, 1, 2)],
        "price": [Decimal("1.50"), Decimal("20.00")],
        "raw": ["é".encode(), b"\xff\0"],
        "map": pyarrow.array([[("k", 1)], []], pyarrow.map_(pyarrow.string(), pyarrow.int8())),
        "metadata": [json.dumps({"topic": "ads"}), "{}"],
    }
    parquet.write_table(pyarrow.table(columns), path, row_group_size=1)
    table = read_table(path)
    assert dict(
        zip(table.columns, zip(*(row for _, row in table.rows()), strict=True), strict=True)
    ) == {
        "id": (str(2**64 - 1), ""),
        "text": ("a\nb", "é"),
        "by.name": ("ana", ""),
        "by.seen": ("true", ""),
        "tags": ("[]", ""),
        "votes": ('[{"on": "2024-01-02", "p": null}]', ""),
        "score": ("0.7", ""),
        "at": ("2024-01-02 03:04:00", "2024-01-02"),
        "price": ("1.5", "20"),
        "raw": ("é", "/wA="),
        "map.k": ("1", ""),
        "metadata.topic": ("ads", ""),
        "by": ("", ""),
    }


def test_gzipped_parquet_keeps_an_index_unless_it_only_numbers_rows(path):
    frame = pandas.DataFrame({"id": [7, 8], "text": ["a", "b"]}, index=[5, 3])
    frame.set_index("id", append=True).to_parquet(path)
    path.write_bytes(gzip.compress(path.read_bytes()))
    assert contents(read_table(path)) == (
        ["text", "id"],
        [(1, ["a", "7"]), (2, ["b", "8"])],
        ["The unnamed column of row numbers was left out."],
    )


@pytest.mark.parametrize(
    ("limit", "value"), [("ROWS", 999), ("COLUMNS", 1), ("BYTES", 50_000)], ids=str
)
def test_parquet_past_a_limit_is_refused_before_its_rows_are_read(path, settings, limit, value):
    texts = [f"{at:0100}" for at in range(1000)]
    parquet.write_table(pyarrow.table({"a": texts, "b": texts}), path, compression="zstd")
    content = path.read_bytes()
    path.write_bytes(content[:5] + bytes(200) + content[205:])
    setattr(settings, f"MOOT_MAX_IMPORT_{limit}", value)
    with pytest.raises(ValidationError, match=f"MOOT_MAX_IMPORT_{limit}"):
        read_table(path)


def test_parquet_cut_short(path):
    parquet.write_table(pyarrow.table({"text": ["a"]}), path)
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(ValidationError, match="damaged, cut short"):
        read_table(path)
