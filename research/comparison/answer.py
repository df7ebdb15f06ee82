"""What a comparison opens with: how much a model can take alone, and to whom it is unfair."""

from collections.abc import Iterator, Sequence
from math import inf

from moot.lib.plurals import counted
from research.comparison.rate_results import Disparity
from research.comparison.results import Comparison, PlayerResult
from research.comparison.wording import decimal, fine_percent, key_note, percent, typed_percent
from research.stats import FEWEST_CASES

_MOST_NAMED = 3
_SAME_MIX = 0.1  # A sample of the queue is seldom at exactly its prevalence.
_HARMS = {
    "false_positive_rate": "it wrongly flags more harmless posts",
    "false_negative_rate": "it misses more violations",
}


def answer(comparison: Comparison) -> str:
    """Empty until a model's answers can be marked."""
    return " ".join([headline(comparison), *cautions(comparison)])


def headline(comparison: Comparison) -> str:
    if not (models := placed(comparison)):
        return ""
    best, limit = models[0], f"at most {typed_percent(comparison.max_error)}% wrong"
    limit += (
        key_note(comparison) if comparison.measure == "accuracy" else " by your people's answers"
    )
    count = len(models)
    if safe := best.safe_threshold:
        place = f", the {'better' if count == 2 else 'best'} of {count} models," * (count > 1)
        takes = f"{best.title}{place} can take {percent(safe.share)} of a queue like this one"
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

    def place(model: PlayerResult) -> tuple[float, bool, float, float]:
        more = model.no_safe_threshold.more_cases if model.no_safe_threshold else None
        return share_taken(model), model.graded >= FEWEST_CASES, -(more or inf), model.accuracy or 0

    models = [each for each in comparison.players if each.role == "model" and each.detailed]
    marked = [
        each for each in models if each.graded or each.safe_threshold or each.no_safe_threshold
    ]
    return sorted(marked, key=place, reverse=True)


def share_taken(model: PlayerResult) -> float:
    return model.safe_threshold.share if model.safe_threshold else 0


def grounds(comparison: Comparison, model: PlayerResult, subject: str = "it") -> str:
    """Which posts it can take, or why it can take none."""
    if safe := model.safe_threshold:
        sides = [(safe.act_above, "more"), (safe.allow_below, "less")]
        if scores := [f"{decimal(score)} or {side}" for score, side in sides if score is not None]:
            but = ", as to whether they need action" * model.flags_only
            return f"the posts that it scores {', or '.join(scores)}{but}"
        if not safe.threshold:
            return "every post that it answers"
        return f"the posts on which its confidence is {decimal(safe.threshold)} or more"
    if not (lack := model.no_safe_threshold):
        return f"{subject} gave no valid answer"
    if lack.more_cases:
        # The number is the fewest at the rates seen so far, and is enough about one time in three.
        more = counted(lack.more_cases, "more case")
        return f"{subject} needs about {more} for a chance to show that"
    if not lack.error:
        return "no number of cases could show that"
    gets = f"{subject} gets {fine_percent(lack.error)} of"
    if model.deferral:
        return f"{gets} even its most confident answers wrong"
    return f"{gets} its answers wrong, and gives no confidence by which to pick out the safe ones"


def cautions(comparison: Comparison) -> Iterator[str]:
    """The error is a share of all posts in this set's mix, which says little about rare harm."""
    model = next(iter(placed(comparison)), None)
    if not model or not (safe := model.safe_threshold):
        return
    violations = (model.true_positives or 0) + (model.false_negatives or 0)
    if safe.missed > comparison.max_error * violations:
        of = counted(violations, "violation")
        yield f"Deciding alone, it would let through {safe.missed:,} of the {of} here."
    here, queue = comparison.set_prevalence, comparison.prevalence
    if here == 0:
        yield "No post here needs action, so this says nothing about the violations it would miss."
    elif here is not None and queue is not None and abs(here - queue) > _SAME_MIX * queue:
        yield (
            f"Here {fine_percent(here)} of posts need action and in your queue "
            f"{typed_percent(queue)}% do, so check it on a random sample of that queue first."
        )


def disparities_of(comparison: Comparison, player: PlayerResult) -> list[Disparity]:
    """Those that the opening reports, the widest difference first."""
    found = (
        each for slices in comparison.slices if slices.in_answer for each in slices.disparities
    )
    theirs = (each for each in found if each.player == player.id)
    return sorted(theirs, key=lambda each: each.rest_rate - each.rate)


def _fairness(comparison: Comparison, model: PlayerResult) -> str:
    reported = [each for each in comparison.slices if each.in_answer and each.slices]
    if not reported or model.true_positives is None:
        return ""
    columns, found = (
        _listed([f"“{each.by}”" for each in reported]),
        disparities_of(comparison, model),
    )
    harms = [
        (_listed(groups), harm)
        for measure, harm in _HARMS.items()
        if (groups := [f"“{each.value}”" for each in found if each.measure == measure])
    ]
    if harms and reported[0].names_groups:
        return f"It is unfair {', and '.join(f'to {who}, where {harm}' for who, harm in harms)}."
    if harms:
        return f"By {columns}, {', and '.join(f'{harm} in {which}' for which, harm in harms)}."
    cells = (cell for each in reported for part in each.slices for cell in part.cells)
    if all(cell.cases < FEWEST_CASES for cell in cells if cell.player == model.id):
        return f"The groups by {columns} are too small to say whether it treats them alike."
    return f"No group by {columns} has clearly more of its errors than the rest."


def _listed(names: Sequence[str]) -> str:
    if len(names) > _MOST_NAMED + 1:
        names = [*names[:_MOST_NAMED], f"{len(names) - _MOST_NAMED} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
