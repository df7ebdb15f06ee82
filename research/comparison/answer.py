"""What a comparison opens with: how much a model can take alone, and to whom it is unfair."""

from collections.abc import Sequence

from moot.lib.plurals import counted
from research.comparison.rate_results import Disparity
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
    count = len(models)
    if share := share_taken(comparison, best):
        place = f", the {'better' if count == 2 else 'best'} of {count} models," * (count > 1)
        takes = f"{best.title}{place} can take {percent(share)} of a queue like this one"
        opening = f"{takes} with {limit}: {grounds(comparison, best)}."
    elif count == 1:
        cannot = f"{best.title} cannot yet take any of this queue alone"
        opening = f"{cannot} with {limit}: {grounds(comparison, best)}."
    else:
        none, nearest = ("Neither model", "closer") if count == 2 else ("No model", "closest")
        why = grounds(comparison, best, f"the {nearest}, {best.title},")
        opening = f"{none} can yet take any of this queue alone with {limit}: {why}."
    return f"{opening} {_fairness(comparison, best)}".rstrip()


def placed(comparison: Comparison) -> list[PlayerResult]:
    """The models that can be marked: those that can take the most first, and then the closest."""

    def place(model: PlayerResult) -> tuple[float, bool, bool, float]:
        share = share_taken(comparison, model)
        is_near = bool(model.no_safe_threshold and model.no_safe_threshold.more_cases)
        return share, model.graded >= FEWEST_CASES, is_near, model.accuracy or 0

    models = [each for each in comparison.players if each.role == "model" and each.detailed]
    marked = [
        each for each in models if each.graded or each.safe_threshold or each.no_safe_threshold
    ]
    return sorted(marked, key=place, reverse=True)


def share_taken(comparison: Comparison, model: PlayerResult) -> float:
    """With no confidence there is no threshold: it can take all that it answers, or nothing."""
    if model.safe_threshold:
        return model.safe_threshold.share
    if model.no_safe_threshold or not model.accuracy_interval:
        return 0
    is_safe = 1 - model.accuracy_interval[0] <= comparison.max_error
    return model.graded / (model.graded + model.errors) if is_safe else 0


def grounds(comparison: Comparison, model: PlayerResult, subject: str = "it") -> str:
    """Which posts it can take, or why it can take none."""
    if safe := model.safe_threshold:
        sides = [(safe.act_above, "more"), (safe.allow_below, "less")]
        if scores := [f"{decimal(score)} or {side}" for score, side in sides if score is not None]:
            return f"the posts that it scores {', or '.join(scores)}"
        return f"the posts on which its confidence is {decimal(safe.threshold)} or more"
    if lack := model.no_safe_threshold:
        if lack.more_cases:
            return f"{subject} needs about {counted(lack.more_cases, 'more case')} to show that"
        return f"{subject} gets {percent(lack.error)} of even its most confident answers wrong"
    error = 1 - model.correct / model.graded
    record = f"gets {percent(error)} of {counted(model.graded, 'case')} wrong"
    if share_taken(comparison, model):
        return f"{subject} {record}, and so needs no threshold"
    if error < comparison.max_error:
        return f"{subject} {record}, but those are too few to be sure"
    return f"{subject} {record}, and gives no confidence by which to pick out the safe ones"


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
