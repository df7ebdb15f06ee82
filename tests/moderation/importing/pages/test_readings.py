"""What the page makes of a file when its guesses are left alone, and when they are changed."""

import gzip
import json

import pytest
from django.core.management import call_command

from moderation.models import CaseSet, Decision
from tests.moderation.importing.loading import RATED, WIDE, case, load, sample
from tests.moderation.importing.pages.test_page import confirm, send, upload

FORM = b"""Timestamp,Your name,Win a prize now,Lunch at noon?,Cheap pills here
2026/11/02 9:14:03,ana,spam,fine,spam
2026/11/02 9:31:40,ben,spam,fine,fine
"""
SCORED = b"""id,text,key,topic,tox
1,What a moron,abuse,ok,0.91
2,Lunch at noon?,fine,ok,0.02
3,Win a prize now,spam,money,0.64
"""


@pytest.fixture
def client(signed_in, cleo):
    return signed_in(cleo)


def lines(*records):
    return "\n".join(map(json.dumps, records)).encode()


def ticks(page):
    return {field.label: field.value() for field in page.context["form"].values.allowed}


def imported(client, content, name="team.csv"):
    report = confirm(client, send(client, upload(client, content, name))).context["report"]
    return report, CaseSet.objects.get(slug="team")


@pytest.mark.parametrize(
    ("content", "keys"),
    [
        (sample("label-columns.csv"), ["insult + threat", "(none)", "insult + threat?", "threat"]),
        (
            b'id,text,labels\n1,Pay up moron,"threat, insult"\n2,Lunch?,neutral\n'
            b"3,What a moron,insult\n4,You will regret it,threat\n",
            ["insult + threat", "(none)", "insult", "threat"],
        ),
        (
            lines(
                {"id": 1, "text": "Pay up, moron", "key": ["threat", "insult"], "ana": ["threat"]},
                {"id": 2, "text": "Lunch at noon?", "key": [], "ana": []},
            ),
            ["insult + threat", "(none)"],
        ),
    ],
    ids=["columns", "commas", "lists"],
)
def test_several_labels(client, content, keys):
    report, case_set = imported(client, gzip.compress(content), "team.txt.gz")
    assert (case_set.multi_label, case_set.labels) == (True, ["insult", "threat"])
    found = [case(str(at + 1)).revision.answer_key for at in range(len(keys))]
    assert [case_set.game.expected_in(key)[0].verdict for key in found] == keys
    assert report.ratings.added == (2 if b"ana" in content else 0)


def test_moots_own_export_keeps_its_meaning(client, tmp_path):
    load(WIDE, set="first", **RATED)
    call_command("export", "--set=first", "--format=csv", f"--out={tmp_path / 'out'}")
    report, _ = imported(client, (tmp_path / "out").read_bytes())
    assert (report.ratings.added, report.with_key, case("1").metadata) == (8, 2, {"topic": "ads"})


def test_votes_and_earlier_messages(client):
    before = [{"author": "a", "text": "I start chemo on Monday"}]
    row = {"id": 1, "before": before, "text": "Good, I hope not", "n_abuse": 2, "n_fine": 1}
    report, case_set = imported(client, lines(row, row | {"id": 2, "n_abuse": 0}))
    assert (report.ratings.added, case_set.allowed_labels) == (4, ["fine"])
    assert case("1").revision.posts[0]["metadata"]["thread"] == before


def test_a_score_is_flagged_as_the_label_that_is_typed(client):
    page = upload(client, SCORED)
    whose = page.context["form"].roles.rows[-1].whose.name
    refused = send(client, page, **{whose: "fine"})
    assert "--" not in "".join(refused.context["errors"])
    confirm(client, send(client, refused, **{whose: "spam"}))
    stored = Decision.objects.order_by("model_score").values_list("model_score", "action")
    assert list(stored) == [(0.02, "fine"), (0.64, "spam"), (0.91, "spam")]


@pytest.mark.parametrize(
    ("header", "values", "expected"),
    [
        ("label", ["ok", "not ok", "not sure"], ["ok"]),
        ("label", ["0", "1"], ["0"]),
        ("label", ["0", "1", "2"], []),
        ("label", ["none", "neutral", "hate"], []),
        ("label", ["fine", "fine.", "NA", "spam"], ["fine"]),
        ("is_safe", ["true", "false"], []),
    ],
)
def test_which_label_is_ticked(client, header, values, expected):
    rows = [f"Post number {at},{value}" for at, value in enumerate(values)]
    page = upload(client, "\n".join([f"text,{header}", *rows]).encode())
    assert (
        send(client, page, roles={header: "answer"}, offered="").context["report"].allowed
        == expected
    )


def test_the_ticks_follow_the_columns_and_can_be_changed(client):
    page = upload(client, SCORED)
    assert ticks(page) == {"abuse": False, "fine": True, "spam": False}
    form = page.context["form"]
    _, fine, spam = (field.name for field in form.values.allowed)
    report = send(client, page, **{fine: "", spam: "on"}).context["report"]
    assert report.allowed == ["spam"]
    page = client.get(form.upload.get_absolute_url() + "?change")
    assert ticks(page) == {"abuse": False, "fine": False, "spam": True}
    topic = {form.roles.rows[3].role.name: "answer"}
    fragment = client.post(form.upload.get_absolute_url() + "values/", topic)
    assert ticks(fragment) == {"money": False, "ok": True}
    report = send(client, page, roles={"key": "", "topic": "answer"}).context["report"]
    assert report.allowed == ["ok"]


def test_a_guess_does_not_change_a_set_that_is_there(client):
    _, case_set = imported(client, SCORED)
    CaseSet.objects.update(allowed_labels=["spam"])
    more = b"id,text,key\n4,Good morning,fine\n5,Get lost,abuse\n"
    confirm(client, send(client, upload(client, more, "more.csv"), set="team"))
    case_set.refresh_from_db()
    assert (case_set.cases.count(), case_set.allowed_labels) == (5, ["spam"])


def test_a_form_can_be_read_as_plain_rows_and_back(client):
    page = send(client, upload(client, FORM), "read", shape="plain")
    rows = page.context["form"].roles.rows
    assert (len(rows), rows[1].role.value() == "rater_id") == (5, False)
    report = send(client, send(client, page, "read", shape="form")).context["report"]
    assert (report.cases.added, report.ratings.added, len(report.raters)) == (3, 6, 2)


def test_columns_that_clash_are_marked(client):
    page = upload(client, sample("label-columns.csv"))
    both = send(client, page, roles={"insult": "answer", "threat": "answer"})
    assert "make them all “One of several labels”" in both.text
    assert "already in “threat”" in send(client, page, roles={"insult": "answer"}).text
