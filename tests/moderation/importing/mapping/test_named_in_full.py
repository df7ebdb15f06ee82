"""Where a command names a table's own columns in full, nothing that is detected changes it."""

import json

import pytest
from django.core.management import call_command

from moderation.models import Case, CaseSet
from tests.moderation.importing.loading import RATED, WIDE, case, decisions, load

pytestmark = pytest.mark.django_db


def test_a_label_studio_exports_data():
    choices = {"from_name": "tone", "type": "choices", "value": {"choices": ["rude", "loud"]}}
    annotations = [{"completed_by": 1, "result": [choices]}]
    tasks = json.dumps([{"id": 5, "data": {"post": "A", "gold": "x"}, "annotations": annotations}])
    report = load(tasks, text="data.post", answer="data.gold")
    assert (report.labels, report.multi_label, decisions("action")) == (["x"], False, [])
    assert Case.objects.get().key.startswith("t-")
    assert "(--shape label-studio)" in report.notes[0]
    load(tasks, set="rated", text="data.post")
    assert decisions("case__key", "action") == [("5", "loud + rude")]


def test_an_export(tmp_path):
    load(WIDE.replace("Win", "=Win"), **RATED)
    call_command("export", "--set=team", "--format=csv", f"--out={tmp_path / 'out'}")
    content = (tmp_path / "out").read_text(encoding="utf-8")
    older = content.replace("set_labels", "other")
    for slug, each, text in [
        ("new", content, "=Win a prize now"),
        ("old", older, "'=Win a prize now"),
    ]:
        report = load(
            each, set=slug, id="case_id", rater_id="player", rating="action", reasons=["reason"]
        )
        assert (report.with_key, "decided_at" in report.hidden) == (0, True)
        assert case("1", slug).revision.posts[0]["text"] == text


def test_an_export_of_several_labels_does_not_join_them_into_one(tmp_path):
    load("id,text,ana\n1,A,a;b\n2,B,none\n", id="id", raters=["ana"], multi_label=True)
    call_command("export", "--set=team", "--format=csv", f"--out={tmp_path / 'out'}")
    report = load((tmp_path / "out").read_bytes(), set="copy", rater_id="player", rating="action")
    assert (report.labels, report.multi_label, report.ratings.added) == (["a", "b"], True, 2)


def test_lists_stay_as_json_and_an_empty_one_is_an_empty_cell():
    rows = [{"id": 1, "text": ["a", "b"], "tags": []}, {"id": 2, "text": ["c"], "tags": ["x"]}]
    load(json.dumps(rows), id="id", labels=["a", "b"], show=["tags"])
    post = case("1").revision.posts[0]
    assert (post["text"], post["metadata"], case("1").metadata) == ('["a", "b"]', {}, {})
    assert case("2").metadata == {"tags": '["x"]'}


def test_columns_that_are_only_named_like_an_exports():
    content = "id,text,who,says,model_score,valid\n1,A,ana,ok,-7.5,true\n1,A,ben,,-7.5,false\n"
    load(content, id="id", rater_id="who", rating="says")
    assert decisions("action", "model_score") == [("ok", None)]
    assert (case("1").metadata, CaseSet.objects.get().allowed_labels) == (
        {"model_score": "-7.5"},
        [],
    )


def test_a_number_that_the_key_lacks_is_no_score():
    load("id,text,key,bot\n1,A,1,0\n2,B,1,0\n3,C,1,1\n", id="id", answer="key", models=["bot"])
    assert decisions("action") == [("",), ("",), ("1",)]


def test_an_object_in_place_of_a_label_gets_a_note():
    rows = [{"text": "A", "ana": "spam"}, {"text": "B", "ana": {"choices": ["spam", "scam"]}}]
    assert "hold an object: “ana.choices”" in " ".join(load(json.dumps(rows), raters=["ana"]).notes)
