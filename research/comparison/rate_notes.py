"""What to bear in mind about precision, recall, scores and the safe threshold."""

from collections.abc import Iterator

from moot.lib.plurals import counted
from research.comparison.answer import placed
from research.comparison.figures.marking import Marked
from research.comparison.results import Comparison
from research.comparison.wording import fine_percent


def about_rates(comparison: Comparison, marked: Marked) -> Iterator[str]:
    if not marked.graded.any():
        return
    change = "A curator can set the allowed labels by editing the set."
    if assumed := marked.table.legend.assumed_allowed:
        yield (
            f"This set has no allowed label, so precision and recall take “{assumed}” to be the "
            f"one that needs no action. {change}"
        )
    elif not comparison.allowed_labels:
        yield (
            "There is no precision, recall or false-positive rate, because this set does not say "
            f"which labels need no action. {change}"
        )
    if any(each.invalid + each.blocked for each in comparison.players if each.recall is not None):
        yield (
            "An invalid answer or a blocked post counts as a miss where action was needed, and as "
            "wrongly flagged where it was not."
        )


def about_scores(comparison: Comparison, marked: Marked) -> Iterator[str]:
    scored = [each for each in comparison.players if each.scored]
    if lacking := sum(p.decisions - p.scored - p.invalid - p.blocked for p in scored):
        yield (
            f"{counted(lacking, 'answer has', 'answers have')} no score, though the same model "
            "gave others. Such an answer stands at every threshold."
        )
    if any(each.flags_only for each in scored):
        yield (
            "A score says whether a post needs action, and not which label applies. Precision, "
            "recall and what a classifier can take alone ask only that. Its accuracy and its "
            "figures for each label go by the one label that all its flags carry."
        )
    if comparison.threshold is None:
        return
    if not (scored and comparison.allowed_labels):
        missing = "this set has no allowed label" if scored else "no player has scores"
        yield f"The threshold changes nothing, because {missing}."
        return
    note = (
        f"Players with scores are decided again here: a score of {comparison.threshold:.10g} or "
        "more is flagged. Their stored answers have not changed."
    )
    if len(marked.table.legend.labels) > 2:
        note += (
            " A score does not say which verdict is meant, so an answer that changes sides becomes "
            "the one that its model gave most often on that side."
        )
    yield note


def about_deciding_alone(comparison: Comparison, marked: Marked) -> Iterator[str]:
    if not any(each.safe_threshold for each in placed(comparison)):
        return
    note = (
        "What a model can take alone holds with 95% confidence for posts like this set's, if a "
        "person takes the rest and every post on which it gives no valid answer."
    )
    if (here := comparison.set_prevalence) is not None:
        note += (
            f" Here {fine_percent(here)} of posts need action. In another mix its share and its "
            "error will differ."
        )
    yield note
