"""Which of a set's decisions and calls a comparison counts, and how many it leaves out."""

from typing import Any

import numpy as np
from django.db.models import Exists, F, OuterRef, QuerySet, Sum

from moderation.models import CaseSet, Decision, Episode, Run
from players.models import Player
from research.comparison.figures.table import LeftOut
from research.models import Call
from research.stats.ratings import Array


def first_attempts(case_set: CaseSet, made: dict[str, Array]) -> tuple[Array, LeftOut]:
    """By decision, whether it counts. Where a run is set aside, its agent's next one does."""

    def within(runs: QuerySet[Run]) -> Array:
        ids = Decision.objects.filter(episode__run__in=runs).values_list("pk", flat=True)
        return np.isin(made["id"], list(ids))

    runs = Run.objects.filter(case_set=case_set)
    aside = runs.set_aside()
    withheld, excluded = within(runs.withholding()), within(runs.filter(excluded=True))
    on_test = within(aside.filter(excluded=False)) & ~excluded
    kept = ~(withheld | excluded | on_test)
    counted = kept & (made["attempt"] == 1)
    theirs = np.flatnonzero(
        kept & np.isin(made["player_id"], made["player_id"][excluded | on_test])
    )
    theirs = theirs[np.argsort(made["attempt"][theirs], kind="stable")]
    posts = [made[name][theirs] for name in ("player_id", "case_id", "position")]
    counted[theirs[np.unique(posts, axis=1, return_index=True)[1]]] = True
    counted[_repeats_under_another_name(runs, made, counted)] = False

    episodes = Episode.objects.filter(run__in=aside)
    used = Call.objects.filter(episode__in=episodes).aggregate(**_tokens())
    return counted, LeftOut(
        repeat_attempts=int(np.sum(kept & ~counted)),
        open_exams=int(withheld.sum()),
        excluded=int(excluded.sum()),
        test_split=int(on_test.sum()),
        total=int(np.sum(~counted)),
        failed_calls=episodes.filter(status=Episode.Status.FAILED).count(),
        tokens=sum(filter(None, used.values())),
    )


def _repeats_under_another_name(
    runs: QuerySet[Run], made: dict[str, Array], counted: Array
) -> Array:
    """Linked players are one person, who would otherwise agree with themselves. On a post that
    several of them decided one counts, and a rater's comes before an account's."""
    linked = Player.objects.filter(pk__in=runs.values("player"), same_as__isnull=False)
    pairs = np.array(sorted(linked.values_list("pk", "same_as")), np.int64).reshape(-1, 2)
    rows = np.flatnonzero(counted & np.isin(made["player_id"], pairs))
    person = made["player_id"][rows]
    is_linked = np.isin(person, pairs[:, 0])
    person[is_linked] = pairs[np.searchsorted(pairs[:, 0], person[is_linked]), 1]
    post = np.array([person, made["case_id"][rows], made["position"][rows]])
    order = np.lexsort([made["id"][rows], ~is_linked, *post])
    return rows[order][1:][~np.diff(post[:, order]).any(axis=0)]


def agents_runs(case_set: CaseSet) -> QuerySet[Run]:
    runs = Run.objects.filter(case_set=case_set, player__kind=Player.Kind.AGENT)
    return runs.exclude(pk__in=runs.withholding()).exclude(pk__in=runs.set_aside())


def tokens_by_player(case_set: CaseSet) -> dict[int, dict[str, Any]]:
    """Those of their first attempts."""
    runs = agents_runs(case_set)
    same_post = {name: OuterRef(name) for name in ("case", "player", "position")}
    earlier = Decision.objects.filter(
        **same_post, attempt__lt=OuterRef("attempt"), episode__run__in=runs
    )
    repeats = Decision.objects.filter(Exists(earlier), episode=OuterRef("episode"), attempt__gt=1)
    calls = Call.objects.filter(~Exists(repeats), episode__run__in=runs)
    sums = calls.values(player=F("episode__run__player")).annotate(**_tokens())
    return {row.pop("player"): row for row in sums}


def _tokens() -> dict[str, Sum]:
    return {name: Sum(name) for name in ("prompt_tokens", "completion_tokens")}
