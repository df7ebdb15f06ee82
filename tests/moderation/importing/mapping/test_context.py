"""A column of earlier messages becomes each post's thread."""

import json

import pytest

from moderation.models import Case
from moderation.threads import MOST_MESSAGES, as_context
from precedents.models import Precedent
from tests.moderation.importing.loading import case, load, refusal, sample

pytestmark = pytest.mark.django_db
THREADED = {"text": "text", "context": "before", "answer": "key"}


def rows(*threads):
    each = ({"id": n, "text": "Good", "key": "fine", "before": t} for n, t in enumerate(threads, 1))
    return json.dumps(list(each))


def thread(key):
    return case(key).revision.posts[0]["metadata"].get("thread")


def test_equal_texts_in_different_threads_are_different_cases():
    lines = sample("thread.jsonl").splitlines()
    report = load(b"\n".join(lines), **THREADED)
    first, second = report.samples
    assert (
        thread(second.id)
        == second.thread
        == [{"author": "a", "text": "The storm may not reach us"}]
    )
    assert (len(thread(first.id)), report.hidden, report.notes) == (2, ["id"], [])
    assert load(b"\n".join(lines[::-1]), **THREADED).cases.unchanged == 2
    assert not load(lines[0].replace(b"chemo", b"work"), **THREADED).notes


def test_a_thread_has_its_own_limits(settings):
    settings.MOOT_MAX_POST_CHARS = 100
    assert "Row 2, column “before”: The thread has 201 messages" in refusal(
        rows([], *[["a"] * (MOST_MESSAGES + 1)] * 2), **THREADED
    )
    load(rows(["a" * 33] * 3, [], None, "NA"), **THREADED, id="id")
    assert [len(thread(key) or "") for key in "1234"] == [3, 0, 0, 0]


def test_lists_as_numpy_prints_them():
    words = """['one' "it's" 'a "b" \\' {c}'\n 'two']"""
    load(rows(words, "[{'user': 'a', 'text': 'b'}\n {'text': 'c'}]"), **THREADED, id="id")
    assert [each["text"] for each in thread("1")] == ["one", "it's", 'a "b" \' {c}', "two"]
    assert thread("2") == [{"author": "a", "text": "b"}, {"author": "", "text": "c"}]


def test_a_thread_changes_only_with_update():
    load(rows("Hello"), **THREADED, id="id")
    assert "column “before”: The case “1” is already there" in refusal(
        rows("Bye"), **THREADED, id="id"
    )
    load(rows("Bye"), **THREADED, id="id", update=True)
    load(rows(None), **THREADED, id="id", update=True)
    assert thread("1") == [{"author": "", "text": "Bye"}]


def test_a_precedents_thread_is_its_context():
    said = [{"author": "a", "text": "Hello"}]
    load(rows(said), **THREADED, precedents=True)
    assert (Precedent.objects.get().context, Case.objects.count()) == (as_context(said), 0)
