"""The alternative annotator test of Calderon, Reichart and Dror (2025)."""

from dataclasses import dataclass

import numpy as np

from research.stats.ratings import INVALID, UNNAMED, Array, Ratings

FEWEST_PEOPLE, FEWEST_CASES = 3, 30
_FALSE_DISCOVERY_RATE = 0.05


@dataclass(frozen=True)
class Contest:
    """The model against one person, as the remaining people judge them."""

    rater: int
    cases: int
    advantage_probability: float
    p: float
    adjusted_p: float
    won: bool


@dataclass(frozen=True)
class AnnotatorTest:
    people: int  # Those who share enough cases with the model and with another person.
    too_few_cases: int  # Those who share some, but not enough. They still judge the others.
    contests: list[Contest]  # Empty, and the rest None, with too few people.
    winning_rate: float | None = None
    advantage_probability: float | None = None
    passed: bool | None = None


def alternative_annotator_test(
    people: Ratings, cases: Array, labels: Array, *, epsilon: float, clusters: Array | None = None
) -> AnnotatorTest:
    """Whether a model that gave these cases these labels can stand in for one of the people.

    `clusters` has an entry for each of the people's cases. Unnamed raters only judge the others.
    """
    answered, answer = np.zeros(people.cases, bool), np.full(people.cases, INVALID)
    answered[cases], answer[cases] = True, labels
    usable = answered[people.case] & (people.sizes[people.case] > 1) & (people.rater != UNNAMED)
    case, rater, label = people.case[usable], people.rater[usable], people.label[usable]
    counts = np.bincount(rater)
    tested = np.flatnonzero(counts >= FEWEST_CASES)
    short = int(np.count_nonzero(counts)) - len(tested)
    if len(tested) < FEWEST_PEOPLE:
        return AnnotatorTest(len(tested), short, [])

    from scipy.stats import false_discovery_control

    valid = label != INVALID
    person = people.votes(case, label) - valid
    model = people.votes(case, answer[case]) - (valid & (label == answer[case]))
    size = counts[tested]
    ahead, behind = (
        np.bincount(rater, side)[tested] / size for side in (person > model, person < model)
    )
    mean, freedom = ahead - behind, size - 1
    variance = (ahead + behind - mean**2).clip(min=0) / freedom
    if clusters is not None:
        leads = np.sign(person - model)
        between, freedom = _over_clusters(leads, rater, clusters[case], tested)
        variance = np.maximum(variance, between)
    p = _p_below(epsilon, mean=mean, error=np.sqrt(variance), freedom=freedom)
    adjusted = false_discovery_control(p, method="by")
    won = adjusted <= _FALSE_DISCOVERY_RATE
    columns = (each.tolist() for each in (tested, size, 1 - ahead, p, adjusted, won))
    contests = [Contest(*row) for row in zip(*columns, strict=True)]
    rate = float(won.mean())
    return AnnotatorTest(len(tested), short, contests, rate, float(1 - ahead.mean()), rate >= 0.5)


def _over_clusters(
    leads: Array, rater: Array, clusters: Array, tested: Array
) -> tuple[Array, Array]:
    """For each tested person, the variance of their mean lead, and its degrees of freedom."""
    sizes = np.bincount(rater)
    residuals = leads - (np.bincount(rater, leads) / sizes.clip(min=1))[rater]
    (whose, _), group = np.unique([rater, clusters], axis=1, return_inverse=True)
    squares = np.bincount(whose, np.bincount(group.ravel(), residuals) ** 2)[tested]
    count = np.bincount(whose)[tested]
    return squares * count / (count - 1).clip(min=1) / sizes[tested] ** 2, count - 1


def _p_below(epsilon: float, *, mean: Array, error: Array, freedom: Array) -> Array:
    """One-sided t-tests. With no variance, the mean is either below epsilon or it is not."""
    from scipy.stats import t

    certain = np.where(mean < epsilon, -np.inf, np.inf)
    p = t.cdf(np.divide(mean - epsilon, error, certain, where=error > 0), freedom.clip(min=1))
    return np.where(freedom > 0, p, 1.0)  # One cluster shows nothing.
