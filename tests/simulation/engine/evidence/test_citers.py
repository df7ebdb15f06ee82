from collections import Counter, defaultdict

import pytest

from simulation.engine import Events
from simulation.engine.evidence.citers import CITERS
from tests.simulation.engine.evidence.test_ledger import waited


@pytest.mark.parametrize("review_every", [5, 7, 35])
def test_repeats_agree_with_a_count_one_by_one(review_every):
    episode, events = waited(105, review_every=review_every)
    earlier, repeats, habitual = defaultdict(list), Counter(), Counter()
    citations = Events.join(events).citations[["step", "account", "author"]]
    for step, citer, author in citations.tolist():
        review = (step - 1) // review_every * review_every
        times = sum(review - 50 < each <= review for each in earlier[citer, author])
        repeats[author] += times >= 1
        habitual[author] += times >= 3
        earlier[citer, author].append(step)
    figures = episode.observe().evidence[CITERS]
    assert figures["repeats"].tolist() == [repeats[author] for author in range(200)]
    assert figures["habitual_repeats"].tolist() == [habitual[author] for author in range(200)]


def test_with_no_campaign_and_no_fans_repeats_are_as_chance_gives():
    episode, _ = waited(150, amplified_chance=0, fan_groups=0)
    figures = episode.observe().evidence[CITERS]
    assert figures["repeats"].sum() == pytest.approx(figures["expected_repeats"].sum(), rel=0.05)
    assert figures["repeats_z"].std() == pytest.approx(1, abs=0.2)
