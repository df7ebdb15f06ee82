"""The comparison's models in a few figures each, in the order that its opening places them."""

from pydantic import BaseModel, Field

from precedents.models import Labeller
from research.comparison import answer, wording
from research.comparison.results import Comparison, PlayerResult
from research.stats import FEWEST_CASES, Interval

_FEWEST_IN_A_SLICE = 10  # With fewer, one or two errors would make it the weakest.


class Weakest(BaseModel):
    name: str = Field(description="A clause or, where the keys cite none, an answer.")
    by: str
    index: int
    cases: int
    share: float
    in_words: str


class ModelRow(BaseModel):
    player: int
    title: str
    cases: int = Field(description="Where people have played, those that it shares with them.")
    share: float | None
    interval: Interval | None
    takes_alone: float = Field(description="The share of the queue, at the set's highest error.")
    weakest: Weakest | None


def models_in(comparison: Comparison) -> list[ModelRow]:
    places = {each.id: at for at, each in enumerate(answer.placed(comparison))}
    return sorted(_rows(comparison), key=lambda each: places.get(each.player, len(places)))


def _rows(comparison: Comparison) -> list[ModelRow]:
    if comparison.against_people:
        placed = [(s.player, s.cases, s.share, None) for s in wording.standings(comparison)]
        return [_row(comparison, *each) for each in placed if each[0].role == "model"]
    models = [each for each in comparison.players if each.role == "model"]
    models.sort(key=lambda each: (each.graded < FEWEST_CASES, -(each.accuracy or 0)))
    return [_row(comparison, m, m.graded, m.accuracy, m.accuracy_interval) for m in models]


def _row(
    comparison: Comparison,
    model: PlayerResult,
    cases: int,
    share: float | None,
    interval: Interval | None,
) -> ModelRow:
    return ModelRow(
        player=model.id,
        title=model.title,
        cases=cases,
        share=share,
        interval=interval,
        takes_alone=answer.share_taken(model),
        weakest=_weakest(comparison, model) if cases >= FEWEST_CASES else None,
    )


def _weakest(comparison: Comparison, model: PlayerResult) -> Weakest | None:
    of = "right on {:,} cases" if comparison.measure == "accuracy" else "agreement on {:,} cases"
    if comparison.measure == "accuracy" and comparison.labelled_by == Labeller.MODEL:
        of += " by a model-labelled key"
    found = [
        Weakest(
            name=part.value,
            by=main.by,
            index=part.index,
            cases=cell.cases,
            share=cell.share,
            in_words=f"{wording.percent(cell.share)} {of.format(cell.cases)}",
        )
        for main in comparison.slices[:1]
        for part in main.slices
        for cell in part.cells
        if cell.player == model.id and cell.share is not None and cell.cases >= _FEWEST_IN_A_SLICE
    ]
    differ = len({each.share for each in found}) > 1
    return min(found, key=lambda each: (each.share, -each.cases)) if differ else None
