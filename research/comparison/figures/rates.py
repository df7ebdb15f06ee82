"""How well each player flags the posts that need action, and what a model can take alone."""

from math import ceil
from typing import Any

import numpy as np

from research import stats
from research.comparison.figures.flagging import DIGITS, means
from research.comparison.figures.marking import Marked, mean
from research.comparison.rate_results import NoSafeThreshold, Outcomes, Rates, SafeThreshold
from research.stats.ratings import Array

_POSTS, _USUAL_THRESHOLD = 10_000, 0.5
_ALWAYS_FLAGGED, _NEVER_FLAGGED = 2, -1


def set_prevalence(marked: Marked) -> float | None:
    needed, harmless = (means(action, marked.table, marked.post_key) for action in (True, False))
    return mean(needed[needed | harmless])


def of_player(marked: Marked, player: int) -> dict[str, Any]:
    """The fields of `Rates` that do not depend on the prevalence."""
    rows, flags = marked.rows(player), marked.flags
    has_score = ~np.isnan(marked.table.score[rows]) & (marked.table.label[rows] != stats.INVALID)
    found: dict[str, Any] = {"scored": int(has_score.sum())}
    known = rows.start + np.flatnonzero(flags.known[rows])
    if not len(known):
        return found
    flagged, needed, posts = flags.flagged[known], flags.violation[known], marked.table.post[known]
    found |= vars(stats.count_flags(flagged, needed))
    for name, values, among in [
        ("precision", needed, flagged),
        ("recall", flagged, needed),
        ("false_positive_rate", flagged, ~needed),
    ]:
        clusters = marked.clusters(posts[among])
        found[f"{name}_interval"] = stats.share_interval(values[among], clusters)
    score, scored = marked.table.score[known], has_score[known - rows.start]
    if not scored.any():
        return found
    # No threshold moves an answer that has no score, so a model gains nothing by giving none.
    fixed = np.where(flagged, _ALWAYS_FLAGGED, _NEVER_FLAGGED)
    ranking = stats.Ranking(np.where(scored, score, fixed), needed)
    found |= {"roc_auc": ranking.roc_auc(), "average_precision": ranking.average_precision()}
    found["flags_only"] = _flags_only(marked, player)
    if player in marked.agents:
        in_use = _USUAL_THRESHOLD if marked.threshold is None else marked.threshold
        clusters = marked.clusters(posts[scored])
        found["curve"] = ranking.curve(_USUAL_THRESHOLD, in_use)
        found["calibration"] = stats.calibration(score[scored], needed[scored], clusters)
    return found


def apply_prevalence(rates: Rates, prevalence: float | None) -> None:
    recall, wrongly = rates.recall, rates.false_positive_rate
    rates.precision_at_prevalence = rates.precision_at_prevalence_interval = rates.per_10000 = None
    if prevalence is None or recall is None or wrongly is None:
        return
    rates.per_10000 = per_10000(prevalence, recall, wrongly)
    rates.precision_at_prevalence = stats.precision_at(prevalence, recall, wrongly)
    if rates.recall_interval and rates.false_positive_rate_interval:
        ends = rates.recall_interval, rates.false_positive_rate_interval
        interval = stats.precision_interval_at(prevalence, *ends)
        is_defined = rates.precision_at_prevalence is not None
        rates.precision_at_prevalence_interval = interval if is_defined else None


def per_10000(prevalence: float, recall: float, false_positive_rate: float) -> Outcomes:
    violations = round(_POSTS * prevalence)
    caught = round(violations * recall)
    wrongly = round((_POSTS - violations) * false_positive_rate)
    return Outcomes(caught=caught, missed=violations - caught, wrongly_flagged=wrongly)


def _flags_only(marked: Marked, player: int) -> bool:
    """A classifier's flags all carry one verdict, which its score does not choose."""
    table, rows = marked.table, marked.rows(player)
    if np.isnan(table.score[rows]).all():
        return False
    given, keys = table.label[rows], marked.expected[rows][marked.flags.violation[rows]]
    verdicts = np.unique(given[means(True, table, given)])
    return len(verdicts) == 1 and not marked.alike(np.full_like(keys, verdicts[0]), keys).all()


def judged(marked: Marked, player: int) -> tuple[Array, Array, int]:
    """Its decisions that can be called right or wrong, their errors, and its failed calls on
    posts that could have been."""
    table, rows = marked.table, marked.rows(player)
    marks = marked.marks(marked.measure)[rows]
    if _flags_only(marked, player):
        marks = np.where(marked.flags.known[rows], ~marked.flags.wrong[rows], np.nan)
    known = np.flatnonzero(~np.isnan(marks))
    markable = marked.post_key >= 0 if marked.measure == "accuracy" else marked.people.sizes > 0
    failed = markable[table.failed_post[table.failed_player == player]]
    return rows.start + known, 1 - marks[known], int(failed.sum())


def safe_threshold(
    marked: Marked, player: int, max_error: float
) -> tuple[SafeThreshold | None, NoSafeThreshold | None]:
    rows, errors, failed = judged(marked, player)
    confidence, cases = marked.confidence[rows], len(rows) + failed
    clusters = marked.clusters(marked.table.post[rows])
    found = stats.learn_then_test(confidence, errors, max_error, clusters)
    if found is None:
        return None, None
    if isinstance(found, stats.Shortfall):
        more = None if found.growth is None else ceil(round(found.growth * cases, 6))
        return None, NoSafeThreshold(
            reason="error_too_high" if more is None and found.error else "too_few_cases",
            more_cases=more,
            error=found.error,
        )
    allow_below, act_above = _cut_offs(marked, rows, found.threshold)
    taken = rows[confidence >= found.threshold]
    return SafeThreshold(
        **vars(found),
        share=found.cases / cases,
        missed=int(np.sum(marked.flags.violation[taken] & ~marked.flags.flagged[taken])),
        allow_below=allow_below,
        act_above=act_above,
    ), None


def _cut_offs(marked: Marked, rows: Array, least: float) -> tuple[float | None, float | None]:
    """The scores that mean this confidence. None for a side on which it takes nothing, and for both
    if scores do not pick out the same posts, as where it is confident of one label of many."""
    table = marked.table
    score, alone = table.score[rows], marked.confidence[rows] >= least
    acts = means(True, table, table.label[rows])
    allowed, acted = alone & ~acts, alone & acts
    # The furthest score is the cut-off where the model's own threshold is reached first.
    lows = [round(1 - least, DIGITS), float(score[allowed].max(initial=-1))]
    lows = [each for each in lows if marked.threshold is None or each < marked.threshold]
    highs = max(least, marked.threshold or 0), float(score[acted].min(initial=2))
    low = next((each for each in lows if np.array_equal(score <= each, allowed)), None)
    high = next((each for each in highs if np.array_equal(score >= each, acted)), None)
    if low is None or high is None:
        return None, None
    return low if allowed.any() else None, high if acted.any() else None
