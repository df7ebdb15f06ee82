import pytest

from tests.players.language_models.adapters.replies import NONE_ALLOWED, POST, THREE, classifies
from tests.support.model_server import fails

TOXIC = classifies(toxic=0.7, insult=0.8, identity_hate=0.6)
MILD = classifies(toxic=0.2, insult=0.01, identity_hate=0.02)
HATEFUL = {"on": NONE_ALLOWED, "map": "toxic=hateful"}


@pytest.mark.parametrize(
    ("reply", "chosen", "label", "score", "confidence"),
    [
        (TOXIC, HATEFUL, "hateful", 0.7, 0.7),
        (MILD, HATEFUL, "non-hateful", 0.2, 0.8),
        (MILD, {**HATEFUL, "threshold": 0.2}, "hateful", 0.2, 0.2),
        (TOXIC, {}, "abuse", 0.8, 0.8),
        (TOXIC, {"on": THREE, "map": "toxic=abuse;identity_hate=hate"}, "abuse", 0.7, 0.7),
        (classifies(nothate=0.9, hate=0.1), {}, "fine", 0.1, 0.9),
        (classifies(LABEL_1=0.6, LABEL_0=0.4), {}, "abuse", 0.6, 0.6),
        (classifies(toxic=0.9, insult=0.1), {}, "abuse", 0.9, 0.9),
        (
            classifies(ok=0.9, bad=0.1),
            {**HATEFUL, "map": "ok=non-hateful"},
            "non-hateful",
            0.1,
            0.9,
        ),
        # The set's own labels.
        (classifies(fine=0.4, hate=0.35, abuse=0.25), {"on": THREE}, "hate", 0.6, 0.35),
        (classifies(hateful=0.3, other=0.7), {"on": NONE_ALLOWED}, "non-hateful", 0.3, 0.7),
        (classifies(a=0.3, b=0.4, c=0.3), {"on": (["a", "b", "c"], [])}, "b", None, 0.4),
        # Only the best label, and with fewer lists round it.
        (classifies(neutral=0.9), HATEFUL, "non-hateful", 0.1, 0.9),
        (classifies(neutral=0.6), {**HATEFUL, "threshold": 0.3}, "hateful", 0.4, 0.4),
        ((200, [{"label": "toxic", "score": 0.01}], {}), HATEFUL, "non-hateful", 0.01, 0.99),
        ((200, {"label": "TOXIC", "score": 1}, {}), HATEFUL, "hateful", 1, 1),
    ],
)
def test_scores_become_a_label(ask, reply, chosen, label, score, confidence):
    turn = ask("classifier", reply, **chosen)
    assert (turn.action.label, turn.call["confidence_kind"]) == (label, "score")
    assert (turn.model_score, turn.action.confidence) == pytest.approx((score, confidence))


def test_the_post_goes_to_the_endpoints_own_address(ask, model):
    turn = ask("classifier", TOXIC, **HATEFUL)
    assert (model.paths, turn.request) == (["/v1"], {"url": model.url, "body": {"inputs": POST}})
    assert turn.categories == ["insult", "toxic", "identity_hate"]
    assert turn.action.reason == "The classifier gave insult 0.8, toxic 0.7, identity_hate 0.6."


def test_a_slash_is_added_for_a_server_that_wants_one_and_no_other_redirect_is_followed(ask, model):
    assert ask("classifier", (307, "", {"Location": "/v1/"}), TOXIC, posts=2).action
    assert model.paths == ["/v1", "/v1/", "/v1/"]
    assert ask("classifier", (307, "", {"Location": "/v2/"})).failure.fatal


def test_a_server_that_cuts_the_list_is_asked_for_all_of_it(ask, model):
    def cuts(request):
        return TOXIC if "parameters" in request else classifies(insult=0.8)

    assert ask("classifier", cuts, posts=2, **HATEFUL).model_score == 0.7
    assert len(model.requests) == 3


def test_one_that_refuses_that_is_not_asked_again(ask, model):
    best = classifies(neutral=0.9)
    turn = ask("classifier", best, fails(422), best, posts=2, **HATEFUL)
    assert (turn.action.label, len(model.requests)) == ("non-hateful", 3)
    assert "no score for “toxic”" in turn.read_as


@pytest.mark.parametrize(
    ("reply", "chosen", "sentence"),
    [
        (
            TOXIC,
            {"map": "toxc=abuse"},
            "no label “toxc”; its labels are insult, toxic, identity_hate.",
        ),
        (
            TOXIC,
            {"on": THREE},
            "Map the classifier's label for a harmful post to one of fine, hate",
        ),
        (TOXIC, {"on": NONE_ALLOWED}, "to one of hateful, non-hateful; its labels are insult"),
        (classifies(POSITIVE=0.9, NEGATIVE=0.1), {}, "its labels are POSITIVE, NEGATIVE."),
    ],
)
def test_labels_that_cannot_be_mapped_stop_the_first_call(ask, reply, chosen, sentence):
    failure = ask("classifier", reply, **chosen).failure
    assert failure.fatal
    assert sentence in str(failure)
