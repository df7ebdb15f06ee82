import pytest

from tests.players.language_models.adapters.replies import classifies, moderates
from tests.support.model_server import fails, says

TOXIC = classifies(toxic=0.7, insult=0.1)


def lacks(field):
    """As FastAPI says it."""
    fault = {"type": "missing", "loc": ["body", field], "msg": "Field required", "input": {}}
    return 422, {"detail": [fault]}, {}


@pytest.mark.parametrize(
    ("adapter", "reply", "advice"),
    [
        ("chat", TOXIC, "use the classifier adapter"),
        ("llama-guard", moderates({"hate": 0.1}), "use the moderations adapter"),
        ("moderations", says("safe"), "use the chat adapter"),
        ("moderations", TOXIC, "use the classifier adapter"),
        ("classifier", moderates({"hate": 0.1}), "use the moderations adapter"),
        ("chat", lacks("inputs"), "use the classifier adapter"),
        ("moderations", lacks("inputs"), "use the classifier adapter"),
        ("classifier", lacks("messages"), "use the chat adapter"),
        ("classifier", fails(400, "Missing required parameter: 'input'."), "use the moderations"),
        ("chat", (404, {"detail": "Not Found"}, {}), "check the base URL"),
        ("chat", (200, "<html>Welcome</html>", {}), "check the base URL"),
        ("classifier", (405, "405 method not allowed", {}), "check the base URL"),
        ("classifier", (200, [[0.1, -0.2]], {}), "check the base URL"),
        ("classifier", classifies(toxic=7.2), "check the base URL"),
    ],
)
def test_a_misfit_stops_at_the_first_call(ask, model, adapter, reply, advice):
    failure = ask(adapter, reply).failure
    assert (failure.fatal, len(model.requests)) == (True, 1)
    assert str(failure).startswith(f"The {adapter} adapter does not fit this endpoint: ")
    assert f"so {advice}" in str(failure)


def test_an_unknown_model_is_no_misfit(ask):
    failure = ask("llama-guard", fails(404, "model 'm' not found")).failure
    assert str(failure).startswith("The endpoint has no such model")


def test_nor_is_one_bad_answer_from_an_endpoint_that_has_fitted(ask):
    assert not ask("classifier", TOXIC, (200, "<html>", {}), posts=2).failure.fatal


def test_a_model_that_is_loading_is_waited_for(ask, model):
    loading = 503, {"error": "Model m is currently loading", "estimated_time": 1.2}, {}
    assert ask("classifier", loading, TOXIC).action.label == "abuse"
    assert model.requests[1]["at"] - model.requests[0]["at"] >= 1


@pytest.mark.parametrize(
    ("status", "error"),
    [
        (413, "Input validation error: `inputs` must have less than 512 tokens. Given: 527"),
        (422, "Input validation error: `inputs` must have less than 512 tokens. Given: 527"),
        (400, "The size of tensor a (600) must match the size of tensor b (512)"),
    ],
)
def test_a_post_that_is_too_long_is_one_invalid_answer(ask, status, error):
    turn = ask("classifier", (status, {"error": error}, {}))
    assert (turn.failure, turn.call["reply"]) == (None, error)
    assert turn.call["invalid"] == "the post is too long for this model"


def test_a_rate_limit_is_not_taken_for_a_long_post(ask, settings):
    settings.MOOT_MODEL_TRIES = 1
    assert ask("moderations", fails(429, "Request too large: too many tokens a minute")).failure
