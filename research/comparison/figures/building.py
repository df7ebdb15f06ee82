"""Puts a comparison together from a marked table."""

import numpy as np

from research.comparison import notes, wording
from research.comparison.answer import answer
from research.comparison.choices import Choices
from research.comparison.figures import examples, labels, people, rates, scores, slices
from research.comparison.figures.columns import is_worth_offering
from research.comparison.figures.marking import Marked, Measure
from research.comparison.results import AgainstPeople, Comparison, Examples
from research.stats.ratings import Array

_MOST_PLAYERS, _MOST_EXAMPLES = 1000, 5


def build(marked: Marked, choices: Choices) -> Comparison:
    case_set, table, legend = marked.case_set, marked.table, marked.table.legend
    listed = list(dict.fromkeys(marked.detailed + marked.ranked))[:_MOST_PLAYERS]
    against_people = people.against_people(marked, choices.epsilon)
    comparison = Comparison(
        set=case_set.slug,
        name=case_set.name,
        task=case_set.task,
        computed_at=legend.read_at,
        summary="",
        summary_measure=_summary_measure(marked, against_people),
        notes=[],
        key=marked.key,
        keys_differ=marked.keys_differ,
        key_is_independent=marked.key_is_independent,
        labelled_by=case_set.labelled_by,
        labels=marked.grid.labels if marked.grid else legend.labels,
        ordinal=case_set.ordinal,
        measure=marked.measure,
        epsilon=choices.epsilon,
        threshold=choices.threshold,
        prevalence=choices.prevalence_in(case_set),
        max_error=choices.max_error_in(case_set),
        allowed_labels=[
            name
            for name, needs in zip(legend.labels, legend.needs_action, strict=True)
            if needs is False
        ],
        set_prevalence=rates.set_prevalence(marked),
        cases=len(table.key),
        decided_cases=int(np.count_nonzero(np.bincount(np.append(table.post, table.vote_post)))),
        cases_with_key=int(np.sum(marked.post_key >= 0)),
        decisions=len(table.post),
        left_out=legend.left_out,
        humans=people.among_people(marked),
        per_label=labels.among_people(marked),
        players=[scores.player_result(marked, player) for player in listed],
        players_left_out=len(legend.players) - len(listed),
        against_people=against_people,
        pairs=scores.pairs(marked),
        columns=[column.name for column in legend.columns if is_worth_offering(column)],
        slices=slices.chosen(marked, choices.by),
        splits=_examples(marked, examples.splitting(marked)),
        disputed=_examples(marked, examples.disputed(marked)),
    )
    for standing in wording.standings(comparison):
        standing.result.sentence = wording.against(standing, comparison)
    comparison.summary = wording.summary(comparison)
    _conclude(comparison, marked, choices)
    return comparison


def adjust(comparison: Comparison, marked: Marked, choices: Choices) -> None:
    """Work out again only what depends on the choices. It must have their key and threshold."""
    epsilon = choices.epsilon
    comparison.prevalence = choices.prevalence_in(marked.case_set)
    comparison.max_error = choices.max_error_in(marked.case_set)
    if choices.by:
        comparison.slices = slices.chosen(marked, choices.by)
    if epsilon != comparison.epsilon:
        comparison.epsilon = epsilon
        for result, agent in zip(comparison.against_people, marked.agents, strict=False):
            result.alternative_annotator = people.stand_in(marked, agent, epsilon)
    _conclude(comparison, marked, choices)


def _conclude(comparison: Comparison, marked: Marked, choices: Choices) -> None:
    if choices.by and choices.by not in comparison.columns:
        comparison.columns.append(choices.by)
    places = {each.id: at for at, each in enumerate(marked.players)}
    for each in comparison.players:
        rates.apply_prevalence(each, comparison.prevalence)
        if each.kind == "agent":
            found = rates.safe_threshold(marked, places[each.id], comparison.max_error)
            each.safe_threshold, each.no_safe_threshold = found
    comparison.answer = answer(comparison)
    comparison.notes = notes.notes(comparison, marked)


def _summary_measure(marked: Marked, results: list[AgainstPeople]) -> Measure:
    """People are never ranked by a key that they may have made."""
    contenders = {marked.players[at].id for at in marked.contenders}
    enough = any(
        r.accuracy and r.accuracy.has_enough_cases for r in results if r.player in contenders
    )
    return "accuracy" if marked.key_is_independent and enough else "agreement"


def _examples(marked: Marked, posts: Array) -> Examples:
    return Examples(total=len(posts), cases=examples.examples(marked, posts[:_MOST_EXAMPLES]))
