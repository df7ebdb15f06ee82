"""A set whose posts can have several labels, one label at a time."""

from typing import Any

from research import stats
from research.comparison.figures.marking import Marked, mean
from research.comparison.results import LabelAgreement
from research.stats.labels import mean_f1, micro_f1


def among_people(marked: Marked) -> list[LabelAgreement]:
    if not (grid := marked.grid):
        return []
    table, human, found = marked.table, marked.human, []
    given = stats.Ratings(
        table.post[human], table.player[human], table.label[human], len(table.key)
    )
    for at, label in enumerate(grid.labels):
        applies, known = grid.column(marked.post_key, at)
        ratings = grid.ratings(given, at)
        result = LabelAgreement(
            label=label,
            known=int(known.sum()),
            positives=int(applies.sum()),
            shared_cases=int((ratings.sizes > 1).sum()),
            raw_agreement=stats.raw_agreement(ratings),
            krippendorff_alpha=stats.krippendorff_alpha(ratings),
        )
        found.append(result)
    return found


def against_key(marked: Marked, player: int) -> dict[str, Any]:
    """The fields of a player's result that depend on whether a post can have several labels."""
    rows = marked.rows(player)
    graded = marked.graded[rows]
    answers, key = marked.table.label[rows][graded], marked.expected[rows][graded]
    kappa = marked.kappa(answers, key)
    if not marked.grid:
        return {"cohen_kappa": kappa, "macro_f1": stats.macro_f1(answers, key)}
    scores = marked.grid.scores(answers, key)
    return {
        "cohen_kappa": kappa,
        "macro_f1": mean_f1(scores),
        "micro_f1": micro_f1(scores),
        "exact_match": mean(marked.right[rows][graded]),
        "per_label": scores,
    }
