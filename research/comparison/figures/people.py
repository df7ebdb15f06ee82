"""The people among themselves, and each agent against them."""

import numpy as np

from research import stats
from research.comparison import wording
from research.comparison.figures.marking import Marked, Measure, mean
from research.comparison.figures.slices import main_column, value_names
from research.comparison.results import AgainstPeople, Gap, Humans, PersonContest, StandIn
from research.stats.ratings import Array

_SMALLEST_SLICE = 5  # One with fewer cases is never named as the cause of a gap.
_UNNAMED = "The test leaves out one person at a time, and vote counts do not say who voted. "


def among_people(marked: Marked) -> Humans:
    people, votes = marked.people, int(marked.table.vote_count.sum())
    return Humans(
        raters=len(np.unique(marked.table.player[marked.human])),
        ratings=int(marked.human.sum()) + votes,
        votes=votes,
        shared_cases=int(np.sum(people.sizes > 1)),
        divided_cases=int(np.sum(marked.peoples_marks("agreement") < 1)),
        raw_agreement=stats.raw_agreement(people),
        krippendorff_alpha=stats.krippendorff_alpha(people, ordinal=marked.case_set.ordinal),
        fleiss_kappa=stats.fleiss_kappa(people),
    )


def against_people(marked: Marked, epsilon: float) -> list[AgainstPeople]:
    if not marked.people_by_post.any():
        return []
    accuracies, agreements = marked.peoples_marks("accuracy"), marked.peoples_marks("agreement")
    found = []
    for agent in marked.agents:
        rows = marked.rows(agent)
        posts, labels = marked.table.post[rows], marked.table.label[rows]
        majority = marked.people.majority[posts]
        clear = (majority != stats.INVALID) & marked.is_whole[rows]
        result = AgainstPeople(
            player=marked.players[agent].id,
            sentence="",
            shared_cases=int(np.count_nonzero(marked.people.sizes[posts] * marked.is_whole[rows])),
            majority_cases=int(clear.sum()),
            majority_agreement=mean(labels[clear] == majority[clear]),
            majority_cohen_kappa=stats.cohen_kappa(labels[clear], majority[clear]),
            splits=int(marked.split[rows].sum()),
            accuracy=_gap(marked, rows, "accuracy", accuracies),
            agreement=_gap(marked, rows, "agreement", agreements),
            alternative_annotator=stand_in(marked, agent, epsilon),
        )
        found.append(result)
    return found


def stand_in(marked: Marked, agent: int, epsilon: float) -> StandIn:
    rows, players = marked.rows(agent), marked.players
    whole = marked.is_whole[rows]
    test = stats.alternative_annotator_test(
        marked.people,
        marked.table.post[rows][whole],
        marked.table.label[rows][whole],
        epsilon=epsilon,
        clusters=marked.clusters(np.arange(marked.people.cases)),
    )
    missing = (_UNNAMED if len(marked.table.vote_post) else "") + wording.missing_for(test)
    return StandIn(
        people=test.people,
        people_with_too_few_cases=test.too_few_cases,
        missing=None if test.contests else missing,
        passed=test.passed,
        wins=sum(each.won for each in test.contests) if test.contests else None,
        winning_rate=test.winning_rate,
        advantage_probability=test.advantage_probability,
        contests=[
            PersonContest(player=players[c.rater].id, title=players[c.rater].title, **vars(c))
            for c in test.contests
            if c.rater in marked.detailed
        ],
    )


def _gap(marked: Marked, rows: slice, measure: Measure, peoples: Array) -> Gap | None:
    posts, own = marked.table.post[rows], marked.marks(measure)[rows]
    both = ~np.isnan(own - peoples[posts])
    if not both.any():
        return None
    posts, own = posts[both], own[both]
    difference = own - peoples[posts]
    return Gap(
        measure=measure,
        cases=len(posts),
        agent=float(own.mean()),
        people=float(peoples[posts].mean()),
        difference=float(difference.mean()),
        interval=stats.mean_interval(difference, marked.clusters(posts)),
        mostly_on=_mostly_on(marked, posts, difference),
    )


def _mostly_on(marked: Marked, posts: Array, difference: Array) -> str | None:
    """The slice that holds most of the gap, unless it merely holds most of the cases."""
    column = main_column(marked)
    slices = marked.table.slices[column][posts]
    parts = (np.bincount(slices, difference) * np.sign(difference.sum())).clip(min=0)
    worst = int(parts.argmax())
    name, size = value_names(marked, column)[worst], np.sum(slices == worst)
    share = parts[worst] / parts.sum() if parts.any() else 0
    stands_out = share > max(0.5, 1.25 * size / len(posts)) and size >= _SMALLEST_SLICE
    return name if stands_out and not name.startswith("(") else None
