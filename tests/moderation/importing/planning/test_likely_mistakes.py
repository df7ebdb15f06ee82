import pytest

from moderation.importing.importer import import_file
from moderation.importing.mapping import Mapping
from moderation.importing.raters import looks_like_a_model

ROWS = "id,text,rater,label\n1,Hello,Claude,fine\n1,Hello,GPT-4o,fine\n2,Buy now,Claude,spam\n"


@pytest.fixture
def notes(db, tmp_path):
    (path := tmp_path / "rows.csv").write_text(ROWS)
    usual = {"set": "team", "text": "text", "rater_id": "rater", "rating": "label"}
    return lambda **more: " ".join(import_file(path, Mapping(**usual, **more), by=None).notes)


def test_a_person_named_like_a_model_is_pointed_out(notes):
    assert "“GPT-4o” is counted as a person" in notes()
    names = ["Claude", "claude-3", "Ai", "Abbott", "review_bot", "大模型"]
    assert list(filter(looks_like_a_model, names)) == ["claude-3", "review_bot", "大模型"]


def test_the_same_texts_under_other_ids_are_pointed_out(notes):
    assert notes(id="id", model_raters=["GPT-4o"]) == notes(id="id", model_raters=["GPT-4o"]) == ""
    assert "under another id: 2" in notes(model_raters=["GPT-4o"])
