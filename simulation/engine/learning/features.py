"""What the network is told about each account. All of it comes from the observation."""

import numpy as np

from simulation.engine.evidence.citers import CITERS
from simulation.engine.evidence.timing import TIMING
from simulation.engine.observation import Observation
from simulation.engine.world.chance import Array

MEASURES = (TIMING, CITERS)
# The features that can be the reason for a flag, by the words that give it.
REASONS = {
    "citations that arrive together": ("timing_z", "extra_close_pairs_a_post"),
    "citers who come back": (
        "repeats_z",
        "extra_repeats_a_post",
        "extra_repeats_a_citation",
        "habitual_repeats_a_post",
    ),
    "how much it is cited": ("citations_a_post", "pairs_a_post"),
}
_CONTEXT = ("posts", "step", "accounts", "network_citations_a_post")
FEATURES = (*(name for names in REASONS.values() for name in names), *_CONTEXT)


def features(seen: Observation) -> Array:
    """A row for each account and a column for each of FEATURES, with long tails drawn in."""
    timing, citers = seen.evidence[TIMING], seen.evidence[CITERS]
    posts, extra_repeats = seen.posts_made + 1, citers["repeats"] - citers["expected_repeats"]
    columns = {
        "timing_z": timing["z"],
        "extra_close_pairs_a_post": (timing["close_pairs"] - timing["expected_close_pairs"])
        / posts,
        "repeats_z": citers["repeats_z"],
        "extra_repeats_a_post": extra_repeats / posts,
        "extra_repeats_a_citation": extra_repeats / (seen.cited + 5),
        "habitual_repeats_a_post": citers["habitual_repeats"] / posts,
        "citations_a_post": seen.cited / posts,
        "pairs_a_post": timing["pairs"] / posts,
        "posts": posts,
        "step": seen.step,
        "accounts": seen.accounts,
        "network_citations_a_post": seen.cited.sum() / posts.sum(),
    }
    rows = np.empty((seen.accounts, len(FEATURES)))
    for place, name in enumerate(FEATURES):
        rows[:, place] = np.arcsinh(columns[name])
    return rows
