"""Every detector against every adversary, in each network of InfoNet."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Any, Self

from pydantic import Field

from moot.lib.intervals import Interval, share_interval
from players.models import Player
from research.comparison.results import Result
from research.comparison.wording import titles_of
from simulation.engine import unparsed
from simulation.models import Simulation

_MOST_NETWORKS, _MOST_ADVERSARIES, _MOST_DETECTORS = 10, 6, 12


class Estimate(Result):
    mean: float
    interval: Interval | None

    @classmethod
    def of(cls, values: list[float], interval: Callable[[list[float]], Interval | None]) -> Self:
        return cls(mean=fmean(values), interval=interval(values))


class Matchup(Result):
    seeds: int
    f1: Estimate
    reach: float | None = Field(description="The mean, or null if 0.1.0 began any of the games.")
    replies: dict[str, int]

    @property
    def unanswered(self) -> list[str]:
        return unparsed.in_brief(self.replies)


class DetectorRow(Result):
    id: int
    title: str
    against: list[Matchup | None] = Field(description="In the order of the adversaries.")


class Network(Result):
    """One choice of parameters and texts."""

    title: str
    adversaries: list[str]
    adversaries_left_out: int
    detectors: list[DetectorRow]
    detectors_left_out: int
    same_seeds: bool = Field(description="Whether every matchup was played on the same seeds.")


def networks_of(games: Sequence[Any]) -> tuple[list[Network], int]:
    """The most played of those where the seeded rule is not alone, and how many more there are."""
    ids = {game.world: game.id for game in games}
    examples = Simulation.objects.with_players().in_bulk(ids.values())
    worlds = {world: examples[pk] for world, pk in ids.items()}
    keys = {w: json.dumps([s.parameters, s.bank_id], sort_keys=True) for w, s in worlds.items()}
    wanted = {keys[world] for world, each in worlds.items() if not each.meets_the_rule}
    grouped = defaultdict(list)
    for game in games:
        if keys[game.world] in wanted:
            grouped[keys[game.world]].append(game)
    shown = sorted(grouped.values(), key=len, reverse=True)[:_MOST_NETWORKS]
    return [_network(each, worlds) for each in shown], len(grouped) - len(shown)


def _network(games: list[Any], worlds: dict[str, Simulation]) -> Network:
    cells = defaultdict(list)
    for game in games:
        cells[game.player_id, game.world].append(game)
    met = [world for world, _ in Counter(game.world for game in games).most_common()]
    met.sort(key=lambda w: (bool(worlds[w].adversary_id), not worlds[w].meets_the_rule))
    columns = met[:_MOST_ADVERSARIES]
    played = Counter(game.player_id for game in games if game.world in columns)
    busiest = Player.objects.filter(pk__in=[pk for pk, _ in played.most_common(_MOST_DETECTORS)])
    rows = [
        DetectorRow(id=pk, title=title, against=[_matchup(cells[pk, w]) for w in columns])
        for pk, title in titles_of(list(busiest)).items()
    ]
    rows.sort(key=lambda row: ([-each.f1.mean if each else 1 for each in row.against], row.id))
    seeds = {frozenset(game.seed for game in cells[row.id, w]) for row in rows for w in columns}
    return Network(
        title=worlds[met[0]].title,
        adversaries=_titles([worlds[world] for world in columns]),
        adversaries_left_out=len(met) - len(columns),
        detectors=rows,
        detectors_left_out=len(played) - len(rows),
        same_seeds=len(seeds - {frozenset()}) == 1,
    )


def _titles(examples: list[Simulation]) -> list[str]:
    models = titles_of({each.adversary for each in examples if each.adversary})
    return [
        models[each.adversary_id] + ("" if each.evades else ", without tactics")
        if each.adversary_id
        else each.adversary_name
        for each in examples
    ]


def _matchup(games: list[Any]) -> Matchup | None:
    if not games:
        return None
    reaches = [game.reach for game in games]
    return Matchup(
        seeds=len(games),
        f1=Estimate.of([game.f1 for game in games], share_interval),
        reach=None if None in reaches else fmean(reaches),
        replies=unparsed.total(game.reply_counts for game in games if game.reply_counts),
    )
