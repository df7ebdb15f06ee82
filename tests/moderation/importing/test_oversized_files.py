"""A file that asks for too much is refused, and the process that was given it carries on."""

import json
import os
import time
import tracemalloc

import pytest
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile

from moderation.images import uploads
from moderation.importing import jobs
from moderation.importing.mapping import Mapping
from moderation.importing.set_file import dump
from moderation.models import Import
from moot.lib.isolation import run_isolated
from tests.moderation.importing.loading import read_table, refusal
from tests.moderation.importing.oversized import long_prefix_json, shared_string_workbook
from tests.support.pictures import picture

pytestmark = pytest.mark.django_db


@pytest.fixture
def little_memory(settings):
    settings.MOOT_MAX_READER_BYTES = 100_000_000


@pytest.mark.parametrize(
    "content",
    [shared_string_workbook(20_000, 3, 90_000), long_prefix_json(100_000, 20_000)],
    ids=["workbook", "JSON"],
)
def test_a_file_that_needs_gigabytes_fails_its_job_once(cleo, little_memory, content):
    file = SimpleUploadedFile("posts", content)
    jobs.ImportJob(jobs.receive(file, owner=cleo, job="read", mapping=Mapping(set="")).pk).work()
    upload = Import.objects.get()
    assert (upload.status, upload.deaths) == ("failed", 0)
    assert "MB of memory (MOOT_MAX_READER_BYTES)" in upload.errors[0]


@pytest.mark.parametrize(
    "content",
    [shared_string_workbook(200, 1, 1000), f"text,{'n' * 1100}\n" + "a,b\n" * 200],
    ids=["a shared string", "a long column name"],
)
def test_text_is_counted_as_it_is_read(settings, content):
    settings.MOOT_MAX_IMPORT_BYTES = 100_000
    assert "As it is read, the file's text is larger than 100,000" in refusal(content)


def test_cells_that_the_file_leaves_out_are_counted(settings):
    settings.MOOT_MAX_IMPORT_CELLS = 1000
    names = ",".join(["text", *(f"c{at}" for at in range(99))])
    assert "MOOT_MAX_IMPORT_CELLS" in refusal(f"{names}\n" + "a\n" * 100)


@pytest.mark.parametrize(
    ("row", "message"),
    [("x" * 30_000_000, "Row 3 has more than 2,000,000"), ('"' + "x" * 99 + "\n", "not closed")],
    ids=["one cell", "an open quote"],
)
def test_a_huge_row_is_refused_before_it_is_held(tmp_path, row, message):
    rest = ("y" * 99 + "\n") * 300_000
    (tmp_path / "file").write_text(f"text\nHello\n{row}\n{rest}")
    tracemalloc.start()
    try:
        with pytest.raises(ValidationError, match=message):
            read_table(tmp_path / "file")
        assert tracemalloc.get_traced_memory()[1] < 25_000_000
    finally:
        tracemalloc.stop()


def test_one_case_cannot_gather_the_whole_file():
    content = "id,text,key\n" + f"1,{'x' * 99_000},ok\n" * 520
    assert "The rows of the case “1”" in refusal(content, id="id", answer="key")


def test_a_whole_set_with_an_endless_record(case_set, case):
    bundle = json.loads(b"".join(dump(case_set)))
    bundle["cases"][0]["posts"] = [0] * 200_000
    assert "cases, item 1 has more than 50 MB or 100,000 values" in refusal(json.dumps(bundle))


def test_an_image_is_decoded_under_the_cap(settings):
    settings.MOOT_MAX_READER_BYTES, settings.MOOT_MAX_IMAGE_PIXELS = 1, 100_000
    with pytest.raises(ValidationError, match="MOOT_MAX_READER_BYTES"):
        uploads.read(picture())


@pytest.mark.parametrize(
    ("reader", "args", "message"),
    [(os.abort, (), "damaged, or too large"), (time.sleep, (60,), "MOOT_MAX_READER_SECONDS")],
)
def test_a_reader_that_aborts_or_hangs(settings, reader, args, message):
    settings.MOOT_MAX_READER_SECONDS = 1 if args else 60
    with pytest.raises(ValidationError, match=message):
        run_isolated(reader, *args, size=0)
