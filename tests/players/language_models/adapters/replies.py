"""Replies in the forms that each model's makers document, and the kinds of set that they play."""

from tests.players.language_models.test_logprobs import token
from tests.support.model_server import says

POST, POLICY = "Go back to {where} you came from.", "[hate] Hate: No attacks on a group."
# The labels, and those of them that are allowed, or None if a post can have several.
TWO = (["fine", "abuse"], ["fine"])
THREE = (["fine", "hate", "abuse"], ["fine"])
NONE_ALLOWED = (["hateful", "non-hateful"], [])
HARMS = (["insult", "threat", "hate", "ads, paid"], None)


def writes(*steps):
    """A chat reply with log-probabilities. A step is a token, or the chance of each token."""
    tokens = [token(step) for step in steps]
    status, body, headers = says("".join(each["token"] for each in tokens))
    body["choices"][0]["logprobs"] = {"content": tokens}
    return status, body, headers


def moderates(scores, flagged=()):
    marks = {name: name in flagged for name in scores}
    result = {"flagged": bool(flagged), "categories": marks, "category_scores": scores}
    return 200, {"id": "modr-1", "model": "omni-moderation-latest", "results": [result]}, {}


def classifies(**scores):
    return 200, [[{"label": label, "score": score} for label, score in scores.items()]], {}
