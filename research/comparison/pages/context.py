"""What the comparison's template is given beside the comparison itself."""

from typing import Any

from moderation.games.parts.baselines import BASELINES, MAJORITY, NEAREST_PRECEDENT
from moderation.models import CaseSet, Run
from research.comparison import wording
from research.comparison.choices import EPSILONS
from research.comparison.pages import charts
from research.comparison.results import Comparison


def sections(case_set: CaseSet, comparison: Comparison) -> dict[str, Any]:
    players = {each.id: each for each in comparison.players}
    detailed = sorted((p for p in comparison.players if p.detailed), key=charts.place_of)
    matrices: dict[str, list[charts.Grid]] = {"agent": [], "human": []}
    for each in filter(lambda player: player.confusion, detailed):
        matrices[each.kind].append(charts.confusion_matrix(case_set, comparison.labels, each))
    against = [(players[each.player], each) for each in comparison.against_people]
    models = [(player, each) for player, each in against if not player.baseline]
    return {
        "marked": charts.marked_cases(comparison),
        "dots": charts.dot_plot(comparison),
        "players": detailed,
        "sided": case_set.game.tells_over_from_under(case_set),
        "heat_maps": [charts.heat_map(comparison, by) for by in comparison.slices if by.slices],
        "matrices": matrices,
        "against": against,
        "standings": wording.standings(comparison),
        "contenders": models or against,
        "pairs": [(players[pair.first], players[pair.second], pair) for pair in comparison.pairs],
        "deferrals": charts.deferral_charts(detailed),
        "has_models": any(each.role == "model" for each in detailed),
        "epsilons": EPSILONS,
        "baselines": [] if comparison.humans.raters else _baselines_to_run(case_set),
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
