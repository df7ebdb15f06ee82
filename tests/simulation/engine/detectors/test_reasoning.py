"""A model that learns from a trace must find each of the trace's numbers in its prompt."""

import re

import pytest

from simulation.engine import DETECTORS, Episode, play, preset

NUMBER = r"-?\d+(?:\.\d+)?"
NETWORKS = {
    "classic": preset("classic"),
    "crowd": preset("crowd", steps=70),
    "more flags than the text has accounts": preset(
        "crowd", accounts=600, max_flags=300, steps=60, review_every=30
    ),
}


def numbers(text):
    return set(re.findall(NUMBER, text))


@pytest.mark.parametrize("detector", DETECTORS)
@pytest.mark.parametrize("network", NETWORKS)
def test_every_number_in_the_reasoning_is_in_the_observation(network, detector):
    for turn in play(Episode(NETWORKS[network], 2), DETECTORS[detector]()).turns:
        without_posts = re.sub(r'".*"', "", turn.observation)
        assert turn.reasoning
        assert numbers(turn.reasoning) <= numbers(without_posts)
        # A small number is always somewhere, so an account's must be on that account's own lines.
        for account, claim in re.findall(r"account (\d+) (.*?)(?:; |\. |\.$)", turn.reasoning):
            own = re.findall(rf"^account {account}\b(.*)", without_posts, re.MULTILINE)
            assert own
            assert numbers(claim) <= numbers(" ".join(own))
