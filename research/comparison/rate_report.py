"""The text report's tables about flagging, scores and fairness."""

from typing import NamedTuple

from research.comparison.answer import grounds, placed
from research.comparison.results import Comparison, PlayerResult, Slices
from research.comparison.wording import typed_percent

_MEASURES = {"false_positive_rate": "false positives", "false_negative_rate": "false negatives"}


class Section(NamedTuple):
    title: str
    heads: list[str]
    rows: list[list[object]]
    names: int = 1  # The columns of words, which come before those of figures.


def rate_sections(result: Comparison, key: str) -> list[Section]:
    """Only those that have a row."""
    rated = [each for each in result.players if each.detailed and each.true_positives is not None]
    sections = [
        _alone(result),
        _flagging(rated, key),
        _at_prevalence(result, rated),
        _scores(rated),
    ]
    for slices in result.slices:
        sections += [_groups(result, slices)] * slices.in_answer + [_disparities(result, slices)]
    return [each for each in sections if each.rows]


def _alone(result: Comparison) -> Section:
    rows: list[list[object]] = []
    for model in placed(result):
        if safe := model.safe_threshold:
            figures = safe.share, safe.cases, safe.error, safe.bound
            rows.append([model.title, grounds(result, model), *figures])
        else:
            rows.append([model.title, f"nothing: {grounds(result, model)}", *[None] * 4])
    title = f"What each model can take alone, with at most {typed_percent(result.max_error)}% wrong"
    return Section(title, ["Model", "Takes", "Share", "Cases", "Error", "At most"], rows, names=2)


def _flagging(players: list[PlayerResult], key: str) -> Section:
    heads = ["Player", "Precision", "95%", "Recall", "95%", "False-positive rate", "95%"]
    rows: list[list[object]] = [
        [
            *(each.title, each.precision, each.precision_interval),
            *(each.recall, each.recall_interval),
            *(each.false_positive_rate, each.false_positive_rate_interval),
            *(each.true_positives, each.false_negatives, each.false_positives),
        ]
        for each in players
    ]
    title = f"Flagging the posts that need action, against {key}"
    return Section(title, [*heads, "Caught", "Missed", "Wrongly flagged"], rows)


def _at_prevalence(result: Comparison, players: list[PlayerResult]) -> Section:
    rows: list[list[object]] = [
        [
            *(each.title, each.precision_at_prevalence, each.precision_at_prevalence_interval),
            *(posts.caught, posts.missed, posts.wrongly_flagged),
        ]
        for each in players
        if (posts := each.per_10000)
    ]
    title = f"In 10,000 posts of which {typed_percent(result.prevalence or 0)}% need action"
    return Section(
        title, ["Player", "Precision", "95%", "Caught", "Missed", "Wrongly flagged"], rows
    )


def _scores(players: list[PlayerResult]) -> Section:
    rows: list[list[object]] = [
        [each.title, each.scored, each.roc_auc, each.average_precision]
        for each in players
        if each.scored
    ]
    heads = ["Player", "Scores", "ROC AUC", "Average precision"]
    return Section("Scores, over every threshold", heads, rows)


def _groups(result: Comparison, slices: Slices) -> Section:
    """For the models, and for the people as a whole."""
    heads = ["Player", "Group", "Harmless", "False-positive rate", "95%"]
    heads += ["Violations", "False-negative rate", "95%"]
    by_player = zip(*(each.cells for each in slices.slices), strict=True)
    has_people_together = any(cell.player is None for each in slices.slices for cell in each.cells)
    rows: list[list[object]] = [
        [
            *(_title(result, cell.player), group.value),
            *(cell.harmless, cell.false_positive_rate, cell.false_positive_rate_interval),
            *(cell.violations, cell.false_negative_rate, cell.false_negative_rate_interval),
        ]
        for cells in by_player
        for group, cell in zip(slices.slices, cells, strict=True)
        if cell.harmless + cell.violations
        and not (has_people_together and cell.player and result.player(cell.player).kind == "human")
    ]
    return Section(f"Errors by {slices.by}", heads, rows, names=2)


def _disparities(result: Comparison, slices: Slices) -> Section:
    rows: list[list[object]] = [
        [
            *(_title(result, each.player), each.value, _MEASURES[each.measure], each.cases),
            *(each.rate, each.rest_rate, f"{each.adjusted_p:.2g}"),
        ]
        for each in slices.disparities
    ]
    title = f"By {slices.by}, where errors are clearly higher than on the rest"
    heads = ["Player", "Group", "Errors", "Cases", "Rate", "The rest", "Adjusted p"]
    return Section(title, heads, rows, names=3)


def _title(result: Comparison, player: int | None) -> str:
    return result.player(player).title if player else "People"
