"""The engine and the benchmark's Mesa model share no logic, so they must agree by the rules alone.

Each measure is a mean for each account, and the two may differ by four standard errors.
"""

from functools import cache

import numpy as np
import pytest

from simulation.engine import ROLES, Episode, preset
from tests.support.mesa_model import Network

# The campaign is large and popularity even, so that a small fault in a rule stands out.
WORLDS = {
    "classic": preset("classic", accounts=1000, steps=40),
    "crowd": preset(
        "crowd", accounts=1200, propagandists=400, amplifiers=300, popularity_sigma=0.3, steps=40
    ),
}


def by_engine(p):
    episode, authors, citations = Episode(p, 0), [], []
    while not episode.finished:
        events = episode.advance()
        authors += events.posts["author"].tolist()
        citations += events.citations[["account", "author", "post", "delay"]].tolist()
        if episode.awaits_review:
            episode.review([])
    return measures(episode.roles, authors, citations), episode.result.reward


def by_mesa(p):
    network, posts, citations = Network(p, 0), [], []
    numbers = {account: number for number, account in enumerate(network.accounts)}
    for _ in range(p.steps):
        network.step()
        posts += network.posts  # Kept, so that no two have the same id.
        citations += [
            (numbers[citer], numbers[post.author], id(post), network.steps - post.step)
            for citer, post in network.citations
        ]
    roles = np.array([ROLES.index(type(account).__name__.lower()) for account in numbers])
    return measures(roles, [numbers[post.author] for post in posts], citations), network.reward


def measures(roles, posters, citations):
    """For each role and measure, a value for each account."""
    citers, authors, posts, delays = np.array(sorted(citations, key=lambda c: c[2:])).T
    follows_closely = (np.diff(posts) == 0) & (np.diff(delays) <= 1)
    counted = {
        "posts": posters,
        "citations made": citers,
        "cited": authors,
        "cited within a step of another citation": authors[1:][follows_closely],
        **{f"cited by a {name}": authors[roles[citers] == at] for at, name in enumerate(ROLES)},
        **{f"cited after {delay}": authors[delays == delay] for delay in range(22)},
    }
    return {
        (role, name): np.bincount(accounts, minlength=len(roles))[roles == at]
        for name, accounts in counted.items()
        for at, role in enumerate(ROLES)
    }


@cache
def played(name):
    return by_engine(WORLDS[name]), by_mesa(WORLDS[name])


@pytest.mark.parametrize("name", WORLDS)
def test_posts_citations_and_delays_agree_for_every_role(name):
    (ours, _), (theirs, _) = played(name)
    apart = {
        key: (one.mean(), other.mean())
        for key, one in ours.items()
        for other in [theirs[key]]
        if abs(one.mean() - other.mean()) > 4 * np.sqrt((one.var() + other.var()) / len(one))
    }
    assert not apart


@pytest.mark.parametrize("name", WORLDS)
def test_waiting_costs_the_same(name):
    (_, ours), (_, theirs) = played(name)
    assert ours == pytest.approx(theirs, rel=0.03)
