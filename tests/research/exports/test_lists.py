import json

import pytest
from pyarrow import parquet

from moderation.models import CaseRevision, Decision
from research.exports import ordering
from research.exports.rows import Reader
from tests.research.comparison.rated import make_labelled, rate
from tests.research.exports.test_exports import export, lines  # noqa: F401

LISTS = ("action_labels", "action_unknown", "key_labels", "key_unknown", "thread", "votes")
THREAD = [{"author": "ben", "text": "Go on."}]


@pytest.fixture
def rated(policy):
    """Each list is first filled in a later row than the one before it."""
    keys = [".", ".", ".", ".", "(none)", "a + c", "a + b?", ".", "."]
    case_set = make_labelled(policy, keys, multi_label=True)
    rate(case_set, "ana", ["x", "(none)", "a + b", "c?", *["(none)"] * 5])
    post = {"text": "A reply.", "sensitive": "", "metadata": {"thread": THREAD}}
    CaseRevision.objects.filter(case__key="L0007").update(posts=[post])
    case_set.cases.get(key="L0008").votes.create(verdict="a", count=3)


def test_labels_threads_and_votes_are_typed_lists(rated, export):  # noqa: F811
    rows = lines(export("jsonl"))
    assert [[rows[at][name] for name in LISTS[:4]] for at in (0, 2, 3, 4, 6)] == [
        [None, None, None, None],
        [["a", "b"], [], None, None],
        [[], ["c"], None, None],
        [[], [], [], []],
        [[], [], ["a"], ["b"]],
    ]
    assert (rows[7]["thread"], rows[8]["votes"]) == (THREAD, [{"label": "a", "count": 3}])
    assert parquet.read_table(export("parquet")).to_pylist() == [
        row | {"metadata": "{}"} for row in rows
    ]
    examples = lines(export("sft"))
    assert [each["case_id"] for each in examples[2:4]] == ["L0002", "L0004"]
    assert json.loads(examples[2]["messages"][-1]["content"]) == {"labels": ["a", "b"]}
    (own,) = Reader(as_player=True).rows([rows[8]["decision_id"]])
    assert own["votes"] == []


def test_the_start_of_a_large_export_fills_every_list(rated, monkeypatch):
    monkeypatch.setattr(ordering, "_START", 1)
    first = next(Reader().batches(Decision.objects.all()))
    assert [name for name in LISTS if not any(row[name] for row in first)] == []


def test_parquet_has_its_types_and_so_keeps_its_order(rated, export, monkeypatch):  # noqa: F811
    monkeypatch.setattr(ordering, "_START", 1)
    in_order = list(Decision.objects.order_by("pk").values_list("pk", flat=True))
    assert parquet.read_table(export("parquet"))["decision_id"].to_pylist() == in_order
    assert [row["decision_id"] for row in lines(export("jsonl"))] != in_order
