"""Each shape and packing, from its file to what is stored."""

import gzip
import json
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from moderation.importing import jobs
from moderation.importing.set_file import dump
from moderation.models import Case, CaseSet
from players.people import tokens
from tests.moderation.importing.loading import (
    RATED,
    WIDE,
    decisions,
    load,
    read_table,
    refusal,
)

pytestmark = pytest.mark.django_db
FILES = Path(__file__).parent / "files"
POSTS = ["Win a prize now", "Lunch at noon?", "Cheap pills here"]


def imported(path, *flags):
    call_command("import_cases", str(path), "--set", "team", *flags)
    texts = {
        case.key: case.revision.posts[0]["text"]
        for case in Case.objects.filter(case_set__slug="team")
    }
    found = decisions("case__key", "player__name", "action")
    return texts, {(POSTS.index(texts[key]), name, action) for key, name, action in found}


def test_ratings_inside_rows_gzipped(tmp_path):
    path = tmp_path / "rows.json.gz"
    path.write_bytes(gzip.compress((FILES / "ratings-inside-rows.json").read_bytes()))
    texts, ratings = imported(path, "--text=text", "--rater-id=votes.by", "--rating=votes.label")
    assert texts == dict(zip(["p1", "p2", "p3"], POSTS, strict=True))
    assert ratings == {
        *[(0, "7", "spam"), (0, "9", "spam"), (1, "7", "fine")],
        *[(1, "12", "fine"), (2, "9", "spam"), (2, "12", "fine")],
    }


def test_label_studio_needs_no_flags():
    texts, ratings = imported(FILES / "label-studio.json")
    assert texts == dict(zip("123", POSTS, strict=True))
    assert ratings == {
        (0, "1", "spam"),
        (0, "2", "spam"),
        (1, "1", "fine"),
        (2, "1", "spam"),
        (2, "2", "fine"),
    }


def test_several_choices_are_several_labels_and_no_choice_is_none(tmp_path):
    first, _, third = json.loads((FILES / "label-studio.json").read_text())
    first["annotations"][0]["result"][0]["value"]["choices"] = ["spam", "scam"]
    third["annotations"][1]["result"] = []
    for task in (first, third):
        (path := tmp_path / "export.json").write_text(json.dumps([task]))
        _, ratings = imported(path)
    assert ratings == {
        (0, "1", "scam + spam"),
        (0, "2", "spam"),
        (2, "1", "spam"),
        (2, "2", "(none)"),
    }


def test_one_annotators_choices_can_be_the_key(tmp_path):
    tasks = json.loads((FILES / "label-studio.json").read_text())
    (path := tmp_path / "export.json").write_text(json.dumps(tasks[:2]))
    texts, ratings = imported(path, "--answer=annotations.verdict")
    assert (len(texts), ratings) == (2, set())
    assert CaseSet.objects.get(slug="team").labels == ["fine", "spam"]


@pytest.mark.parametrize("flags", [[], ["--rater-id=your name"]])
def test_a_form(flags):
    texts, ratings = imported(FILES / "a-column-a-post.csv", *flags)
    assert sorted(texts.values()) == sorted(POSTS)
    assert ratings == {
        *[(0, "ana", "spam"), (1, "ana", "fine"), (2, "ana", "spam")],
        *[(0, "ben", "spam"), (1, "ben", "fine"), (2, "ben", "fine")],
    }


def test_a_gzipped_form_by_rest(client, rhea):
    file = SimpleUploadedFile("quiz.csv.gz", gzip.compress(b"Q1,Q2\nspam,fine\nfine,fine\n"))
    mapping = json.dumps({"set": "team", "shape": "form"})
    headers = {"Authorization": f"Bearer {tokens.issue(user=rhea, name='x', scope='full')}"}
    started = client.post("/api/v1/imports", {"file": file, "mapping": mapping}, headers=headers)
    jobs.ImportJob(started.json()["id"]).work()
    assert sorted(decisions("player__name", "action")) == [
        ("Response in row 2", "fine"),
        ("Response in row 2", "spam"),
        ("Response in row 3", "fine"),
        ("Response in row 3", "fine"),
    ]


def test_moots_parquet_reads_as_its_json_lines(tmp_path):
    load(WIDE, **RATED)
    tables = []
    for name in ("jsonl", "parquet"):
        call_command("export", "--set=team", f"--format={name}", f"--out={tmp_path / name}")
        table = read_table(tmp_path / name)
        tables.append((table.columns, list(table.rows())))
    assert tables[0] == tables[1]
    assert "metadata.topic" in table.columns
    assert table.count == 8


def test_a_whole_set_gzipped():
    load(WIDE, **RATED)
    content = gzip.compress(b"".join(dump(CaseSet.objects.get(slug="team"))))
    assert "damaged or cut short" in refusal(content[:-5], set="copy", text="")
    load(content, set="copy", text="")
    assert Case.objects.filter(case_set__slug="copy").count() == 3
