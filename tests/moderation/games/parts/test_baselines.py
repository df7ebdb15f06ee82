"""The defaults, on a task that overrides nothing."""

import pytest
from django.core.exceptions import ValidationError

from moderation.games.keys import VerdictKey
from moderation.rules.messages import VerdictObservation
from players.agents import BaselineSpec

POSTS = [
    VerdictObservation.model_construct(content=f"Post {number}.", verdicts=["keep", "hide"])
    for number in range(20)
]


@pytest.fixture
def baselines(plain_set):
    return plain_set.game.baselines


def test_random_depends_only_on_its_seed_and_the_post(baselines, plain_set):
    def verdicts(seed, posts):
        spec = baselines.spec(plain_set, "random", seed=seed)
        return [baselines.act(plain_set, spec, each).verdict for each in posts]

    assert set(verdicts(0, POSTS)) == {"keep", "hide"}
    assert verdicts(0, POSTS) == verdicts(0, POSTS[::-1])[::-1] != verdicts(1, POSTS)


def test_majority_gives_the_commonest_verdict(baselines, plain_set):
    answer = baselines.commonest_answer(list(map(VerdictKey, ["keep", "hide", "hide"])))
    action = baselines.act(plain_set, BaselineSpec(baseline="majority", answer=answer), POSTS[0])
    assert (action.verdict, action.reason) == ("hide", "The commonest answer.")


def test_nearest_precedent_is_refused_where_there_is_no_search(baselines, plain_set):
    with pytest.raises(ValidationError, match="nearest-precedent needs"):
        baselines.spec(plain_set, "nearest-precedent", seed=0)
