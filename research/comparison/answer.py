"""What a comparison opens with: how much a model can take alone, and to whom it is unfair."""

from collections.abc import Sequence

from moot.lib.plurals import counted
from research.comparison.rate_results import Disparity, SafeThreshold
from research.comparison.results import Comparison, PlayerResult
from research.comparison.wording import decimal, key_note, percent, typed_percent
from research.stats import FEWEST_CASES

_MOST_NAMED = 3
_HARMS = {
    "false_positive_rate": "it wrongly flags more harmless posts",
    "false_negative_rate": "it misses more violations",
}


def answer(comparison: Comparison) -> str:
    """Empty until a model's answers can be marked."""
    if not (models := placed(comparison)):
        return ""
    best, limit = models[0], f"at most {typed_percent(comparison.max_error)}% wrong"
    limit += (
        key_note(comparison) if comparison.measure == "accuracy" else " by your people's answers"
    )
    if safe := best.safe_threshold:
        name = (
            best.title if len(models) == 1 else f"{best.title}, the best of {len(models)} models,"
        )
        takes = f"{name} can take {percent(safe.share)} of a queue like this one with {limit}"
        opening = f"{takes}: {posts_taken(safe)}."
    elif len(models) == 1:
        cannot = f"{best.title} cannot yet take any of this queue alone with {limit}"
        opening = f"{cannot}: it {why_not(best)}."
    else:
        cannot = f"None of {len(models)} models can yet take any of this queue alone with {limit}"
        opening = f"{cannot}: the closest, {best.title}, {why_not(best)}."
    return f"{opening} {_fairness(comparison, best)}".rstrip()


def placed(comparison: Comparison) -> list[PlayerResult]:
    """The models that can be marked: those that can take the most first, and then the closest."""

    def place(model: PlayerResult) -> tuple[float, bool, bool, float]:
        share = model.safe_threshold.share if model.safe_threshold else 0
        is_near = bool(model.no_safe_threshold and model.no_safe_threshold.more_cases)
        return share, model.graded >= FEWEST_CASES, is_near, model.accuracy or 0

    models = [each for each in comparison.players if each.role == "model" and each.detailed]
    marked = [
        each for each in models if each.graded or each.safe_threshold or each.no_safe_threshold
    ]
    return sorted(marked, key=place, reverse=True)


def posts_taken(safe: SafeThreshold) -> str:
    sides = [(safe.act_above, "more"), (safe.allow_below, "less")]
    if scores := [f"{decimal(score)} or {side}" for score, side in sides if score is not None]:
        return f"the posts that it scores {', or '.join(scores)}"
    return f"the posts on which its confidence is {decimal(safe.threshold)} or more"


def why_not(model: PlayerResult) -> str:
    """What follows the model's name."""
    if not (lack := model.no_safe_threshold):
        wrong, cases = percent(1 - (model.accuracy or 0)), counted(model.graded, "case")
        return f"gives no confidence to sort by, and gets {wrong} of {cases} wrong"
    if lack.more_cases:
        return f"needs about {counted(lack.more_cases, 'more case')} to show that"
    return f"gets {percent(lack.error)} of even its most confident answers wrong"


def unfair_to(comparison: Comparison, player: PlayerResult) -> list[tuple[str, Disparity]]:
    """Each with its column, the widest difference first."""
    found = [
        (slices.by, each)
        for slices in comparison.slices
        for each in slices.disparities
        if slices.names_groups and each.player == player.id
    ]
    return sorted(found, key=lambda each: each[1].rest_rate - each[1].rate)


def _fairness(comparison: Comparison, model: PlayerResult) -> str:
    columns = [f"“{each.by}”" for each in comparison.slices if each.names_groups and each.slices]
    if not columns or model.true_positives is None:
        return ""
    found = [each for _, each in unfair_to(comparison, model)]
    harms = [
        f"to {_listed(groups)}, where {harm}"
        for measure, harm in _HARMS.items()
        if (groups := [f"“{each.value}”" for each in found if each.measure == measure])
    ]
    if not harms:
        return f"No group by {_listed(columns)} has clearly more of its errors than the rest."
    return f"It is unfair {', and '.join(harms)}."


def _listed(names: Sequence[str]) -> str:
    if len(names) > _MOST_NAMED + 1:
        names = [*names[:_MOST_NAMED], f"{len(names) - _MOST_NAMED} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
