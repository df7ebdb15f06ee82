import pytest

from tests.players.language_models.adapters.replies import POST, THREE, moderates

SCORES = {"harassment": 0.9, "hate/threatening": 0.6, "sexual": 0.25}
FLAGGED = moderates(SCORES, ["hate/threatening", "harassment"])
BOTH = ["harassment", "hate/threatening"]


def test_the_post_is_sent_as_input(ask, model):
    turn = ask("moderations", FLAGGED)
    assert turn.request == {
        "url": f"{model.url}/moderations",
        "body": {"model": "m", "input": POST},
    }
    assert (model.paths, model.requests[0]["input"]) == (["/v1/moderations"], POST)
    assert "harassment (0.9), hate/threatening (0.6)" in turn.action.reason


@pytest.mark.parametrize(
    ("reply", "chosen", "label", "score", "categories"),
    [
        (FLAGGED, {}, "abuse", 0.9, BOTH),
        (moderates(SCORES), {}, "fine", 0.9, []),
        (FLAGGED, {"threshold": 0.95}, "fine", 0.9, []),
        (moderates(SCORES), {"threshold": 0.9}, "abuse", 0.9, ["harassment"]),
        (FLAGGED, {"on": THREE, "map": "unsafe=abuse;hate=hate"}, "hate", 0.9, BOTH),
        (FLAGGED, {"map": "harassment=fine;hate=fine"}, "fine", 0.25, BOTH),
        (FLAGGED, {"map": "unsafe=fine;hate=abuse"}, "abuse", 0.6, BOTH),
        (moderates({"hate": 0.1, "illicit": None}), {}, "fine", 0.1, []),
    ],
)
def test_the_flag_decides_unless_there_is_a_threshold(ask, reply, chosen, label, score, categories):
    turn = ask("moderations", reply, **chosen)
    assert (turn.action.label, turn.model_score, turn.categories) == (label, score, categories)
    assert turn.action.confidence == pytest.approx(1 - score if label == "fine" else score)
    assert turn.call["confidence_kind"] == "score"
