"""A scored model's precision-recall curve, what each of its points means, and its calibration."""

from dataclasses import dataclass
from functools import cached_property

from moot.lib.charts import Axis, LineChart, Point
from research.comparison.figures.rates import per_10000
from research.comparison.results import Comparison, PlayerResult
from research.comparison.wording import decimal, fine_percent, typed_percent
from research.stats import CurvePoint
from research.stats.rates import precision_at

_USUAL_THRESHOLD = 0.5


@dataclass(frozen=True)
class Slider:
    """Every stop is worded here, so that the page's script works nothing out."""

    comparison: Comparison
    player: PlayerResult

    @property
    def prevalence(self) -> float:
        """Where the team has given none, that among the model's own cases."""
        if self.comparison.prevalence is not None:
            return self.comparison.prevalence
        point = self.player.curve[0]
        return (point.true_positives + point.false_negatives) / self.cases

    @property
    def cases(self) -> int:
        at = self.player.curve[0]
        return at.true_positives + at.false_negatives + at.false_positives + at.true_negatives

    @cached_property
    def place(self) -> int:
        """The stop at the chosen threshold, or else the one that gives the stored answers."""
        chosen, player = self.comparison.threshold, self.player
        stored = player.true_positives, player.false_positives

        def distance(point: CurvePoint) -> tuple[bool, float]:
            if chosen is not None:  # Up to the next score, a threshold flags the same posts.
                return point.threshold < chosen, abs(point.threshold - chosen)
            differs = (point.true_positives, point.false_positives) != stored
            return differs, abs(point.threshold - _USUAL_THRESHOLD)

        return player.curve.index(min(player.curve, key=distance))

    @property
    def stop(self) -> dict[str, object]:
        return self.stops[self.place]

    @cached_property
    def stops(self) -> list[dict[str, object]]:
        return list(map(self._stop, self.player.curve))

    @cached_property
    def chart(self) -> LineChart:
        names = ["On this set"]
        if self.comparison.prevalence is not None:
            names.append(f"Where {typed_percent(self.prevalence)}% of posts need action")
        flagging = [each for each in self.player.curve if each.precision is not None]
        lines = list(zip(names, zip(*map(self._points, flagging), strict=True), strict=False))
        marks = self._points(self.player.curve[self.place])
        title = "Precision, by recall"
        return LineChart(title, _shares("Recall"), _shares("Precision"), lines, marks=marks)

    def _points(self, point: CurvePoint) -> list[Point]:
        """One for each line. Where nothing is flagged, precision is drawn as perfect."""
        precisions = [point.precision]
        if self.comparison.prevalence is not None:
            precisions.append(self._precision(point))
        return [(point.recall or 0, 1 if each is None else each) for each in precisions]

    def _precision(self, point: CurvePoint) -> float | None:
        return precision_at(self.prevalence, point.recall or 0, point.false_positive_rate or 0)

    def _stop(self, point: CurvePoint) -> dict[str, object]:
        outcomes = per_10000(self.prevalence, point.recall or 0, point.false_positive_rate or 0)
        counts = outcomes.model_dump() | {
            "true_positives": point.true_positives,
            "false_negatives": point.false_negatives,
            "false_positives": point.false_positives,
        }
        return {name: f"{count:,}" for name, count in counts.items()} | {
            "threshold": decimal(point.threshold),
            "precision": fine_percent(self._precision(point)),
            "marks": self.chart.places(self._points(point)),
        }


def slider_for(comparison: Comparison, player: PlayerResult) -> Slider | None:
    """A curve needs both violations and harmless posts."""
    return Slider(comparison, player) if player.curve and player.roc_auc is not None else None


def calibration_chart(player: PlayerResult) -> LineChart:
    bins = [each for each in player.calibration if each.interval]
    band = [(each.mean_score, each.interval[1]) for each in bins if each.interval]
    band += [(each.mean_score, each.interval[0]) for each in bins[::-1] if each.interval]
    lines: list[tuple[str, list[Point]]] = [
        (player.title, [(each.mean_score, each.share) for each in player.calibration]),
        ("If scores were chances", [(0, 0), (1, 1)]),
    ]
    scores = Axis.covering("Score", [1])
    return LineChart("Posts that need action, by score", scores, _shares("Share"), lines, band)


def _shares(label: str) -> Axis:
    return Axis.covering(label, [1], ".0%")
