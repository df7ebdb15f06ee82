"""What the comparison's template is given. A section that does not fit the set gets nothing."""

from itertools import zip_longest
from typing import Any

from moderation.games.parts.baselines import BASELINES, MAJORITY, NEAREST_PRECEDENT
from moderation.models import CaseSet, Run
from research.comparison import answer, wording
from research.comparison.choices import EPSILONS
from research.comparison.pages import charts, scores
from research.comparison.pages.groups import group_table
from research.comparison.pages.selection import PEOPLE
from research.comparison.results import Comparison, PlayerResult

_BUILT_IN = {"clause", "answer", "difficulty"}
_MOST_OPEN_NOTES = 2


def sections(case_set: CaseSet, comparison: Comparison, by: str, of: str) -> dict[str, Any]:
    """`of` names the player whose groups, labels and scores are shown."""
    models = answer.placed(comparison)
    others = [each for each in comparison.players if each.detailed and each not in models]
    players = models + sorted(others, key=charts.place_of)
    focus = next((each for each in players if str(each.id) == of), next(iter(players), None))
    return {
        "comparison": comparison,
        "marked": charts.marked_cases(comparison),
        "players": players,
        "focus": focus,
        "baselines": [] if comparison.humans.ratings else _baselines_to_run(case_set),
        "label_rows": list(zip_longest(comparison.per_label, focus.per_label if focus else [])),
        **_answer(case_set, comparison, models),
        **_scores(comparison, players, focus),
        **_slices(comparison, focus, by, of),
        **_players(case_set, comparison, players),
        **_people(comparison),
    }


def _answer(
    case_set: CaseSet, comparison: Comparison, models: list[PlayerResult]
) -> dict[str, Any]:
    rows = [
        {
            "player": each,
            "share": answer.share_taken(each),
            "grounds": answer.grounds(comparison, each),
            "wrong": safe and round(safe.error * safe.cases),
            "unfair_to": list({d.value: 0 for d in answer.disparities_of(comparison, each)}),
        }
        for each, safe in [(each, each.safe_threshold) for each in models]
    ]
    limits = comparison.max_error, comparison.prevalence
    lacks_allowed = case_set.game.has_own_labels and not case_set.game.taxonomy(case_set).allowed
    return {
        "headline": answer.headline(comparison),
        "cautions": list(answer.cautions(comparison)),
        "models": rows,
        "has_groups": any(each.in_answer for each in comparison.slices),
        "names_groups": any(each.names_groups for each in comparison.slices),
        "deferrals": charts.deferral_charts(models, comparison.max_error),
        "folds_notes": _folds_notes(comparison, models),
        "is_remembered": limits == (case_set.max_error, case_set.prevalence),
        "lacks_allowed": lacks_allowed and comparison.measure == "accuracy",
    }


def _folds_notes(comparison: Comparison, models: list[PlayerResult]) -> bool:
    """Never those on failed calls, or on a promise that rests on only a part of the set."""
    if any(each.errors for each in comparison.players):
        return False
    if models and models[0].safe_threshold:  # Its paragraph says the main one.
        return bool(comparison.notes) and models[0].decisions == comparison.cases
    return len(comparison.notes) > _MOST_OPEN_NOTES


def _scores(
    comparison: Comparison, players: list[PlayerResult], focus: PlayerResult | None
) -> dict[str, Any]:
    sliders = [slider for each in players if (slider := scores.slider_for(comparison, each))]
    if not sliders:
        return {}
    slider = next((each for each in sliders if each.player is focus), sliders[0])
    return {
        "scored": [each.player for each in sliders],
        "slider": slider,
        "calibration": scores.calibration_chart(slider.player),
    }


def _slices(comparison: Comparison, focus: PlayerResult | None, by: str, of: str) -> dict[str, Any]:
    sliced = [each for each in comparison.slices if each.slices]
    cells = (cell for each in sliced for part in each.slices for cell in part.cells)
    has_people = any(not cell.player and (cell.harmless or cell.violations) for cell in cells)
    whose = None if not focus or (of == PEOPLE and has_people) else focus
    # By the answer, each slice would have only one of the two rates.
    grouped = [each for each in sliced if each.in_answer or each.by == by != "answer"]
    tables = [group_table(each, whose.id if whose else None) for each in grouped]
    return {
        "heat_maps": [charts.heat_map(comparison, each) for each in sliced],
        "can_slice": bool(sliced or (focus and set(comparison.columns) - _BUILT_IN)),
        "group_tables": [each for each in tables if each.rows],
        "groups_of": whose,
        "has_people_together": has_people,
    }


def _players(
    case_set: CaseSet, comparison: Comparison, players: list[PlayerResult]
) -> dict[str, Any]:
    matrices: dict[str, list[charts.Grid]] = {"agent": [], "human": []}
    for each in filter(lambda player: player.confusion, players):
        matrices[each.kind].append(charts.confusion_matrix(case_set, comparison.labels, each))
    rated = [each for each in players if each.true_positives is not None]
    return {
        "dots": charts.dot_plot(comparison),
        "rated": rated,
        "folds_accuracy": bool(rated) and not comparison.humans.raters,
        "sided": case_set.game.tells_over_from_under(case_set),
        "matrices": matrices,
    }


def _people(comparison: Comparison) -> dict[str, Any]:
    players = {each.id: each for each in comparison.players}
    against = [(players[each.player], each) for each in comparison.against_people]
    models = [(player, each) for player, each in against if not player.baseline]
    return {
        "against": against,
        "standings": wording.standings(comparison),
        "has_models": bool(models),
        "contenders": models or against,
        "can_test": any(not each.alternative_annotator.missing for _, each in models or against),
        "pairs": [(players[pair.first], players[pair.second], pair) for pair in comparison.pairs],
        "epsilons": EPSILONS,
    }


def _baselines_to_run(case_set: CaseSet) -> list[str]:
    if not case_set.cases.live().exists():
        return []
    runs = Run.objects.filter(case_set=case_set, evaluation__isnull=False)
    done = set(runs.values_list("player__identity__baseline", flat=True))
    if not case_set.game.offers_search(case_set):
        done.add(NEAREST_PRECEDENT)
    if not case_set.cases.live().filter(revision__answer_key__isnull=False).exists():
        done.add(MAJORITY)
    return [name for name in BASELINES if name not in done]
