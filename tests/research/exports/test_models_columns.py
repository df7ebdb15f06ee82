import json

from pyarrow import parquet

from moderation.splits import split_of
from precedents.models import PolicyVersion
from research.exports import chat
from research.exports.formats import FORMATS
from research.exports.rows import Reader
from research.exports.selection import Selection
from tests.research.comparison.rated import make_labelled
from tests.research.evaluations.played import play


def batches():
    return list(Reader().batches(Selection().decisions()))


def test_a_classifiers_score_and_categories_are_exported(policy, model, tmp_path):
    make_labelled(policy, "b")
    model.usual = 200, [[{"label": "toxic", "score": 0.9}, {"label": "threat", "score": 0.2}]], {}
    play(model, "", "--adapter", "classifier", "--map", "safe=a", "--map", "unsafe=b")
    (tmp_path / "rows").write_bytes(b"".join(FORMATS["parquet"].write(batches())))
    (row,) = parquet.read_table(tmp_path / "rows").to_pylist()
    assert (row["model_score"], row["model_categories"]) == (0.9, ["toxic"])
    assert (row["confidence_kind"], row["split"]) == ("score", split_of("L0000"))
    assert chat.examples(batches()[0])[0]["prompt"] == "rebuilt"


def test_a_chat_example_has_a_teams_own_prompt_and_its_reply(policy, model, tmp_path):
    make_labelled(policy, "b")
    (path := tmp_path / "prompt").write_text("Judge: {text}")
    play(model, "b", "--prompt", str(path), "--field", "label")
    (example,) = chat.examples(batches()[0])
    *sent, reply = example["messages"]
    assert (example["prompt"], sent) == ("own", model.requests[0]["messages"])
    assert json.loads(reply["content"])["label"] == "b"


def test_a_draft_has_an_id_and_no_number(policy, model):
    make_labelled(policy, "b")
    draft = PolicyVersion.objects.create(
        policy=policy, based_on=policy.current, name="House", summary="Reworded.", clauses=[]
    )
    play(model, "b").run.episodes.update(policy_version=draft)
    (example,) = chat.examples(batches()[0])
    assert (example["policy_version"], example["policy_draft"]) == (None, draft.pk)
    assert "Reworded." in example["messages"][0]["content"]
