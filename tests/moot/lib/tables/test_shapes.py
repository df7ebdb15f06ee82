"""Files with several ratings in a row, which are unfolded to one rating a row."""

import csv
import json

import pytest
from django.core.exceptions import ValidationError

from tests.moderation.importing.loading import read_table

VOTES = {"rater_id": "votes.by", "wanted": ["text", "votes.by", "votes.label"]}
THREAD = [{"user": "a", "text": "Hello", "label": "fine"}]


@pytest.fixture
def read(tmp_path):
    """Reads text as it is. Records go into a CSV file with JSON cells, which needs no child."""

    def read(content, **how):
        with (path := tmp_path / "file").open("w", encoding="utf-8", newline="") as file:
            if isinstance(content, str):
                file.write(content)
            else:
                writer = csv.writer(file)
                writer.writerow(content[0])
                for row in content:
                    writer.writerow(
                        json.dumps(v) if isinstance(v, list) else v for v in row.values()
                    )
        return read_table(path, **how)

    return read


def rows(table, *names):
    return [tuple(cells[table.find(name)] for name in names) for _, cells in table.rows()]


def test_only_a_list_of_ratings_is_unfolded(read):
    votes = [{"by": 7, "label": "spam", "why": {"rule": 2}}, {"by": 9, "label": ["a", "b"]}]
    records = [
        {"text": ["Win", "now"], "before": THREAD, "tags": ["x"], "votes": votes},
        {"text": ["Lunch?"], "before": THREAD, "tags": [], "votes": []},
    ]
    for how in (VOTES, {}):
        table = read(records, text="text", **how)
        assert rows(table, "text", "tags", "votes.by", "votes.label", "votes.why.rule") == [
            ("Win now", '["x"]', "7", "spam", "2"),
            ("Win now", '["x"]', "9", '["a", "b"]', ""),
            ("Lunch?", "[]", "", "", ""),
        ]
        assert [number for number, _ in table.rows()] == [2, 2, 3]
    assert table.settled == {"rater_id": "votes.by", "rating": "votes.label"}
    assert read(records, wanted=["text"]).count == read(records, shape="plain").count == 2
    assert "name “votes.by” (--rater-id)" in read(records, wanted=["text"]).notes[0]
    unusual = [{"text": "a", "before": THREAD, "seen": [{"wer": 1, "was": "x"}]}]
    assert read(unusual).shape == "plain"
    assert rows(read(unusual, shape="nested"), "seen.wer", "seen.was") == [("1", "x")]


def test_ratings_as_an_object_of_lists(read):
    records = [
        {"text": "a", "votes.by": [7, 9], "votes.label": [0, 2], "tags": ["x"]},
        {"text": "b", "votes.by": [], "votes.label": [], "tags": []},
    ]
    for how in (VOTES, {}):
        found = rows(read(records, **how), "text", "votes.by", "votes.label")
        assert found == [("a", "7", "0"), ("a", "9", "2"), ("b", "", "")]
    records[1]["votes.by"] = [7]
    with pytest.raises(ValidationError, match=r"Row 3, column “votes.label”.*cannot be paired"):
        read(records, **VOTES)


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("spam", "is not a list"),
        (["spam"], "must be an object"),
        ([{"by": 1, "label": "\0"}], "NUL"),
        ("[" * 100_000, "is not a list"),
    ],
    ids=range(4),
)
def test_a_cell_that_holds_no_ratings(read, cell, message):
    records = [{"text": "a", "votes": [{"by": 1, "label": "x"}]}, {"text": "b", "votes": cell}]
    with pytest.raises(ValidationError, match=f"Row 3, column “votes.*{message}"):
        read(records, **VOTES)


def test_ratings_as_pandas_writes_them_into_a_cell(read):
    votes = "[{'by': 7, 'label': 'x'}%s {'by': 9, 'label': None}]"
    table = read([{"text": "a", "votes": votes % gap} for gap in ",\n"], **VOTES)
    assert rows(table, "votes.by", "votes.label") == [("7", "x"), ("9", "")] * 2


def test_unfolded_rows_count_towards_the_limit(read, settings):
    settings.MOOT_MAX_IMPORT_ROWS = 3
    with pytest.raises(ValidationError, match="MOOT_MAX_IMPORT_ROWS"):
        read([{"text": "a", "votes": [{"by": n, "label": "x"} for n in range(4)]}], **VOTES)


def test_keys_are_ids_beside_a_records_own(read):
    table = read(json.dumps({"17": {"id": "x", "text": "a"}, "18": {"id": "x", "text": "b"}}))
    assert rows(table, table.settled["id"], "id", "text") == [("17", "x", "a"), ("18", "x", "b")]


def test_keyed_records_whose_posts_are_lists_of_words(read):
    record = {"words": ["a", "b"], "annotators": [{"annotator_id": 4, "label": "normal"}]}
    table = read(json.dumps({"p1": record, "p2": record, "p3": {"words": None}}))
    assert rows(table, *table.settled.values())[:2] == [
        ("p1", "4", "normal"),
        ("p2", "4", "normal"),
    ]


@pytest.mark.parametrize(
    ("key", "how"), [("text", {"wanted": ["text"]}), ("post", {"name": "a.jsonl"})]
)
def test_a_single_row_is_not_taken_for_the_list_in_it(read, key, how):
    assert read(json.dumps({key: "a", "before": THREAD}), **how).columns == [key, "before"]


def result(name, kind, value, **more):
    key = "text" if kind == "textarea" else kind
    return {"from_name": name, "to_name": "post", "type": kind, "value": {key: value, **more}}


def test_label_studio(read):
    first = [
        result("harm", "choices", ["insult", "threat"]),
        result("why", "textarea", ["Rude.", "Scary."]),
        result("tone", "rating", 4),
        result("harm", "choices", ["span"], start=0, end=3),
    ]
    annotations = [
        {
            "completed_by": {"id": 1, "email": "a@example.org"},
            "result": first,
            "ground_truth": True,
        },
        {"completed_by": {"email": "b@example.org"}, "result": []},
        {"completed_by": 3, "result": first, "was_cancelled": True},
    ]
    guess = {"model_version": "v1", "score": 0.9, "result": [result("harm", "choices", ["insult"])]}
    tasks = [
        {"id": 1, "data.body": "a", "annotations": [], "predictions": [41], "project": 5},
        {"id": 2, "data.body": "b", "annotations": annotations, "predictions": [guess]},
    ]
    table = read(tasks)
    assert table.settled == {
        "id": "id",
        "text": "data.body",
        "rater_id": "annotations.completed_by",
        "rating": "annotations.harm",
        "multi_label": True,
        "model_raters": ["v1"],
        "reasons": ["annotations.why"],
        "confidences": ["predictions.score"],
    }
    both = '["insult", "threat"]'
    names = "id annotations.completed_by annotations.harm annotations.why predictions.score"
    assert rows(table, *names.split(), "ground_truth") == [
        ("1", "", "", "", "", ""),
        ("2", "1", both, "Rude.\nScary.", "", both),
        ("2", "b@example.org", "[]", "", "", both),
        ("2", "v1", '["insult"]', "", "0.9", both),
    ]
    assert "cancelled: 1." in (notes := " ".join(table.notes))
    assert "also has “annotations.tone”" in notes
    other = read(tasks, wanted=["annotations.tone"]).settled
    assert (other["rating"], "multi_label" in other) == ("annotations.tone", False)
    annotations[1]["result"] = ["spam"]
    with pytest.raises(ValidationError, match="Row 3, column “annotations”"):
        read(tasks)


MICROSOFT = """\
ID,Start time,Completion time,Email,Name,Total points,Win a prize now,Points - Win a prize now,\
Lunch at noon?,Cheap pills here,Any comments?,Anything else to say?
1,9:00,9:05,ana@example.org,Ana,1,spam,1,fine,spam,Too easy,
2,9:01,9:06,anonymous,,1,spam,1,fine,,,
3,9:01,9:07,anonymous,,0,fine,0,fine,spam,,
"""


def test_a_forms_own_columns_are_not_posts(read):
    table = read(MICROSOFT)
    assert table.settled == {"text": "form.post", "rater_id": "Name", "rating": "form.rating"}
    found = rows(table, "form.post", "Name", "form.rating")
    assert found[:4] == [
        ("Win a prize now", "Ana", "spam"),
        ("Lunch at noon?", "Ana", "fine"),
        ("Cheap pills here", "Ana", "spam"),
        ("Win a prize now", "Response 9:01", "spam"),
    ]
    assert found[5:7] == [
        ("Cheap pills here", "Response 9:01", ""),
        ("Win a prize now", "Response 9:01 (2)", "fine"),
    ]
    assert table.columns == ["form.post", "form.rating", "Name", "Any comments?"]
    assert "not labels: “Any comments?”" in " ".join(table.notes)
    assert "nobody answered them: “Anything else to say?”" in " ".join(table.notes)
    again = read(MICROSOFT, wanted=list(table.settled.values()), rater_id="Name")
    assert list(again.rows()) == list(table.rows())


def test_labels_tell_a_forms_posts_from_its_other_questions(read):
    form = "Wer?,Team,Q1,Q2\nana,red,spam,fine\nben,red,spam,fine\n"
    how = {"shape": "form", "rater_id": "wer?", "wanted": ["wer?"]}
    assert "no other question has their answers: “Team”" in " ".join(read(form, **how).notes)
    table = read(form, labels=["spam", "fine"], **how)
    assert rows(table, "Wer?", "form.post", "Team")[1:3] == [
        ("ana", "Q2", "red"),
        ("ben", "Q1", "red"),
    ]
    nameless = read("Q1,Q2\nspam,fine\nfine,fine\n", shape="form")
    assert rows(nameless, "form.respondent")[1:3] == [
        ("Response in row 2",),
        ("Response in row 3",),
    ]


def test_a_log_of_posts_is_not_a_form(read):
    log = "timestamp,name,text,key,label\n9:00,ana,Win,spam,spam\n9:01,ana,Lunch?,fine,spam\n"
    assert read(log).shape == read(log, rater_id="name", wanted=["name"]).shape == "plain"
    wordy = "Timestamp,The text of the post,What did Ana say,What did Ben say\n1,A,x,x\n2,B,y,x\n"
    assert read(wordy).shape == "plain"
    long = "who,The post in question,What they said\nana,A,x\nben,A,x\nana,B,y\nben,B,y\n"
    assert read(long, rater_id="who", wanted=["who"]).shape == "plain"
    with pytest.raises(ValidationError, match="does not have the shape “A Label Studio export”"):
        read(log, shape="label-studio")
