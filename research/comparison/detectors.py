"""People and detectors on the same seeds of InfoNet."""

from collections import Counter, defaultdict
from collections.abc import Collection
from itertools import combinations
from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef
from pydantic import Field

from moot.lib.intervals import difference_interval, share_interval, unbounded_interval
from moot.lib.plurals import counted
from players.models import Player, User
from research.comparison.matchups import Estimate, Network, networks_of
from research.comparison.results import Result
from research.comparison.wording import lead_over, titles_of
from simulation.engine import unparsed
from simulation.models import Simulation

_MOST_WORLDS, _MOST_PEOPLE, _MOST_AGENTS, _MOST_SEEDS, _FEWEST_SEEDS = 10, 6, 6, 50, 10
_Games = dict[int, dict[int, Any]]  # By player, then by seed.


class Detector(Result):
    id: int
    name: str
    title: str
    kind: str
    seeds: int = Field(description="Those shared with any other player.")
    f1: Estimate
    reward: Estimate
    replies: dict[str, int] = Field(description="A simulation's `replies`, over those seeds.")

    @property
    def unanswered(self) -> list[str]:
        return unparsed.in_words(self.replies)


class DetectorPair(Result):
    """The first minus the second, over the seeds that both played."""

    first: int
    second: int
    seeds: int
    f1: Estimate
    reward: Estimate


class Game(Result):
    simulation: UUID
    f1: float
    reward: float
    replies: dict[str, int] | None = Field(description="Null where no model played.")

    @property
    def unanswered(self) -> list[str]:
        return unparsed.in_brief(self.replies) if self.replies else []


class SharedSeed(Result):
    seed: int
    games: list[Game | None] = Field(description="In the order of the world's players.")


class World(Result):
    """One choice of parameters, texts and adversary."""

    world: str
    title: str
    adversary: str
    summary: str
    shared_seeds: int
    players: list[Detector]
    players_left_out: int
    pairs: list[DetectorPair]
    seeds: list[SharedSeed] = Field(description=f"At most {_MOST_SEEDS}, those of people first.")


class DetectorComparison(Result):
    summary: str
    simulations: int = Field(description="Finished ones: those counted and the three kinds below.")
    repeats: int
    known_seeds: int = Field(description="A person's games on a seed that they had already played.")
    unshared: int
    deleted: int = Field(description="Finished ones that were then deleted, and count nowhere.")
    worlds: list[World]
    worlds_left_out: int
    networks: list[Network] = Field(description="These count unshared seeds too.")
    networks_left_out: int


def compare_detectors(user: User) -> DetectorComparison:
    earlier = Simulation.objects.filter(
        seed=OuterRef("seed"), owner=OuterRef("owner"), started_at__lt=OuterRef("started_at")
    )
    finished = Simulation.objects.visible_to(user).finished().annotate(had_seed=Exists(earlier))
    fields = ["id", "world", "seed", "player_id", "f1", "reward", "seed_chosen", "had_seed"]
    fields += ["reach", "reply_counts", "player__kind"]
    rows = list(finished.order_by("started_at").values_list(*fields, named=True))
    firsts: dict[tuple[str, int, int], Any] = {}
    for row in rows:
        firsts.setdefault((row.world, row.seed, row.player_id), row)
    fair = [
        row
        for row in firsts.values()
        if not (row.player__kind == Player.Kind.HUMAN and row.seed_chosen and row.had_seed)
    ]
    sharing = Counter((row.world, row.seed) for row in fair)
    by_world = defaultdict(list)
    for row in fair:
        if sharing[row.world, row.seed] > 1:
            by_world[row.world].append(row)
    ranked = sorted(by_world.values(), key=lambda each: (-_by_people(each), -len(each)))
    worlds = [_world(each) for each in ranked[:_MOST_WORLDS]]
    networks, networks_left_out = networks_of(fair)
    deleted = Simulation.objects.open_to(user).filter(status="deleted", f1__isnull=False)
    nothing = "There is too little data to say: no two players have finished the same seed."
    return DetectorComparison(
        summary=worlds[0].summary if worlds else nothing,
        simulations=len(rows),
        repeats=len(rows) - len(firsts),
        known_seeds=len(firsts) - len(fair),
        unshared=len(fair) - sum(map(len, ranked)),
        deleted=deleted.count(),
        worlds=worlds,
        worlds_left_out=len(ranked) - len(worlds),
        networks=networks,
        networks_left_out=networks_left_out,
    )


def _by_people(rows: list[Any]) -> int:
    return sum(row.player__kind == Player.Kind.HUMAN for row in rows)


def _world(rows: list[Any]) -> World:
    games: _Games = defaultdict(dict)
    for row in rows:
        games[row.player_id][row.seed] = row
    everyone = sorted(Player.objects.filter(pk__in=games), key=lambda p: (-len(games[p.pk]), p.pk))
    people = [each for each in everyone if each.kind == Player.Kind.HUMAN][:_MOST_PEOPLE]
    shown = people + [each for each in everyone if each.kind != Player.Kind.HUMAN][:_MOST_AGENTS]
    titles = titles_of(shown)
    players = [_detector(each, titles[each.pk], games[each.pk].values()) for each in shown]
    pairs = [pair for a, b in combinations(shown, 2) if (pair := _pair(games, a.pk, b.pk))]
    played = {seed for each in people for seed in games[each.pk]}
    seeds = sorted({row.seed for row in rows}, key=lambda seed: (seed not in played, seed))
    example = Simulation.objects.with_players().get(pk=rows[0].id)
    against = "" if example.meets_the_rule else f" against {example.adversary_name}"
    return World(
        world=example.world,
        title=example.title,
        adversary=example.adversary_name,
        summary=_summary(example.title + against, players, pairs),
        shared_seeds=len(seeds),
        players=players,
        players_left_out=len(everyone) - len(shown),
        pairs=pairs,
        seeds=[
            SharedSeed(seed=seed, games=[_game(games[each.pk].get(seed)) for each in shown])
            for seed in seeds[:_MOST_SEEDS]
        ],
    )


def _detector(player: Player, title: str, games: Collection[Any]) -> Detector:
    return Detector(
        id=player.pk,
        name=player.name,
        title=title,
        kind=player.kind,
        seeds=len(games),
        f1=Estimate.of([row.f1 for row in games], share_interval),
        reward=Estimate.of([row.reward for row in games], unbounded_interval),
        replies=unparsed.total(row.reply_counts for row in games if row.reply_counts),
    )


def _game(row: Any) -> Game | None:
    if not row:
        return None
    return Game(simulation=row.id, f1=row.f1, reward=row.reward, replies=row.reply_counts)


def _pair(games: _Games, first: int, second: int) -> DetectorPair | None:
    both = [
        (row, games[second][seed]) for seed, row in games[first].items() if seed in games[second]
    ]
    if not both:
        return None
    f1 = Estimate.of([a.f1 - b.f1 for a, b in both], difference_interval)
    reward = Estimate.of([a.reward - b.reward for a, b in both], unbounded_interval)
    return DetectorPair(first=first, second=second, seeds=len(both), f1=f1, reward=reward)


def _summary(title: str, players: list[Detector], pairs: list[DetectorPair]) -> str:
    """About a person and the strongest detector that they met, where there is such a pair."""
    named = {each.id: each for each in players}

    def interest(pair: DetectorPair) -> tuple[bool, int, float]:
        a, b = named[pair.first], named[pair.second]
        return a.kind != b.kind, min(pair.seeds, _FEWEST_SEEDS), a.f1.mean + b.f1.mean

    if not pairs:
        return f"There is too little data to say: on {title}, the busiest players share no seed."
    pair = max(pairs, key=interest)
    a, b, seeds = named[pair.first], named[pair.second], counted(pair.seeds, "seed")
    if pair.seeds < _FEWEST_SEEDS or not pair.f1.interval:
        return (
            f"There is too little data to say how {a.title} compares with {b.title} on {title}: "
            f"they share {seeds}, and it takes {_FEWEST_SEEDS}."
        )
    number = "{:.2f}".format
    lead = lead_over(f"{b.title} in F1", pair.f1.mean, pair.f1.interval, number, number)
    waits = [
        f"Counted as waits in the games of {player.title}: {'; '.join(missing)}."
        for player in (a, b)
        if (missing := unparsed.in_brief(player.replies))
    ]
    return " ".join([f"{a.title} {lead} on {seeds} of {title}.", *waits])
