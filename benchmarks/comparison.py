"""A comparison at two sizes, the desk's latency while one is worked out, and alpha's speed.

With `--scores N`, only what scores add to the time of comparing N decisions.
With `--bare`, only the time for the bare script's file, beside that script's own.
"""

import argparse
import os
import time
import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from statistics import median
from typing import Any
from urllib.request import Request, urlopen

from benchmarks.support import bare, scratch

scratch.set_up()

import krippendorff
import numpy as np
from django.db import models, transaction
from django.db.models import F
from django.db.models.functions import Random
from django.test import Client

from benchmarks.support.checkouts import compared
from benchmarks.support.spreadsheets import import_bare
from moderation import runs
from moderation.models import Case, CaseRevision, CaseSet, Decision, Episode, Run
from players.models import Player, User
from research import stats
from research.comparison.snapshots import compare
from research.models import Snapshot

_LABELS = ["fine", "rude", "abusive", "threat"]
_PEOPLE, _MODELS, _PEOPLE_A_CASE, _ASKERS = 20, 2, 3, 5
_ROUNDS = 5
_A_CASE = _PEOPLE_A_CASE + _MODELS


def _insert(template: models.Model, changes: Any) -> None:
    """Copies of a record, made without the cost of a model's constructor."""

    def copy(change: dict[str, Any]) -> Any:
        record = object.__new__(type(template))
        record.__dict__ = vars(template) | change
        return record

    while batch := [copy(change) for change in islice(changes, 10_000)]:
        type(template)._default_manager.bulk_create(batch)


@transaction.atomic
def _made_up_set(decisions: int) -> tuple[CaseSet, float]:
    """Also gives the last model's true accuracy. Players' rows are stored one player at a time."""
    starter, random = CaseSet.objects.get(slug="starter-review"), np.random.default_rng(0)
    case_set = CaseSet.objects.create(
        name=f"{decisions:,} decisions",
        slug=f"n{decisions}",
        task="label",
        labels=_LABELS,
        ordinal=True,
        policy=starter.policy,
        rubric=starter.rubric,
    )
    size = decisions // _A_CASE
    key = random.integers(len(_LABELS), size=size)
    columns = ({"topic": f"topic {n % 12}", "author": f"user {n}"} for n in range(size))
    _insert(
        Case(case_set=case_set), ({"key": str(n), "metadata": m} for n, m in enumerate(columns))
    )
    ids = list(case_set.cases.order_by("pk").values_list("pk", flat=True))
    post = {"text": "A made-up post.", "sensitive": "", "metadata": {}}
    keys = [{"verdict": label, "clause": ""} for label in _LABELS]
    revisions = ({"case_id": pk, "answer_key": keys[at]} for pk, at in zip(ids, key, strict=True))
    _insert(CaseRevision(number=1, difficulty="medium", posts=[post]), revisions)
    shift = CaseRevision.objects.get(case=ids[0]).pk - ids[0]
    case_set.cases.update(revision=F("pk") + shift)
    first_person, serial = random.integers(_PEOPLE, size=size), decisions * _A_CASE
    for number in range(_PEOPLE + _MODELS):
        kind = "human" if number < _PEOPLE else "agent"
        player = Player.objects.create(name=f"{kind} {number}", kind=kind)
        run = Run.objects.create(player=player, case_set=case_set)
        theirs = np.flatnonzero(
            ((number - first_person) % _PEOPLE < _PEOPLE_A_CASE) | (kind == "agent")
        )
        slips = random.random(size) < 0.15
        given = np.where(slips, random.integers(len(_LABELS), size=size), key)
        episodes = {n: uuid.UUID(int=(serial := serial + 1)) for n in theirs.tolist()}
        _insert(
            Episode(
                run=run,
                policy_version_id=starter.policy.versions.all()[0].pk,
                rubric={},
                status="finished",
            ),
            (
                {"id": pk, "case_id": ids[n], "revision_id": ids[n] + shift}
                for n, pk in episodes.items()
            ),
        )
        _insert(
            Decision(
                player=player,
                attempt=1,
                reason="A reason of the usual length, more or less.",
                seconds=4,
            ),
            (
                {
                    "episode_id": pk,
                    "case_id": ids[n],
                    "action": _LABELS[given[n]],
                    "expected": _LABELS[key[n]],
                    "confidence": random.random(),
                }
                for n, pk in episodes.items()
            ),
        )
    return case_set, float(np.mean(given == key))


def _timed(work: Callable[[], Any]) -> tuple[Any, float, float]:
    wall, processor = time.perf_counter(), time.process_time()
    return work(), time.perf_counter() - wall, time.process_time() - processor


def _against_bare() -> None:
    for rows in (bare.ROWS // 10, bare.ROWS):
        ours, theirs = [], []
        with import_bare(slug := f"bare-{rows}", rows) as run_bare:
            for _round in range(_ROUNDS):
                Snapshot.objects.all().delete()
                result, seconds, _ = _timed(partial(compare, CaseSet.objects.get(slug=slug)))
                assert result.decisions == rows * len(bare.RATERS)
                ours.append(seconds)
                theirs.append(run_bare().seconds)
        print(f"{result.decisions:,} imported ratings, in seconds: {compared(ours, theirs)}")


def _alpha() -> None:
    random = np.random.default_rng(0)
    table = random.integers(4, size=(10, 200_000)).astype(float)
    table[random.random(table.shape) < 0.5] = np.nan

    def ours(level: str) -> float | None:
        return stats.krippendorff_alpha(stats.Ratings.from_table(table), ordinal=level == "ordinal")

    def theirs(level: Any) -> float:
        return float(krippendorff.alpha(table, level_of_measurement=level))

    for level in ("nominal", "ordinal"):
        assert np.isclose(ours(level) or 0, theirs(level))
        rounds = [[_timed(partial(each, level))[2] for each in (ours, theirs)] for _ in range(5)]
        mine, package = np.median(rounds, axis=0) * 1000
        print(f"Alpha, {level}, processor time: {mine:.0f} ms; krippendorff {package:.0f} ms")


def _page(case_set: CaseSet) -> None:
    Snapshot.objects.all().delete()
    user, client = User.objects.create_user("rhea", role="researcher"), Client()
    client.force_login(user, backend="players.sessions.Backend")
    cookie = {"Cookie": f"moot_session={client.cookies['moot_session'].value}"}
    case = Case.objects.filter(case_set__slug="starter-review")[0]
    run = Run.objects.create(player=user.player, case_set=case.case_set, plan=[case.pk])
    episode = runs.next_episode(run=run)
    assert episode
    with scratch.serving() as server, ThreadPoolExecutor(_ASKERS) as askers:

        def fetch(path: str) -> float:
            started = time.perf_counter()
            with urlopen(Request(server + path, headers=cookie)) as response:
                response.read()
            return (time.perf_counter() - started) * 1000

        desk, page = episode.get_absolute_url(), f"/research/sets/{case_set.slug}/"
        idle, busy = [fetch(desk) for _ in range(110)][10:], []
        started, asked = time.perf_counter(), askers.map(fetch, [page] * _ASKERS)
        while not Snapshot.objects.exclude(stamp="", failed=False).exists():
            busy.append(fetch(desk))
            time.sleep(0.1)
        print(f"Ready after {time.perf_counter() - started:.1f} s")
        print(f"{_ASKERS} asked at once, and were told to wait within {max(asked):.0f} ms")
        for name, times in [("idle", idle), ("meanwhile", busy)]:
            middle, high, most = np.quantile(times, [0.5, 0.95, 1])
            print(f"Desk, {name}: median {middle:.0f} ms, 95th {high:.0f} ms, most {most:.0f} ms")
        for path in ("", "?by=author&epsilon=0.1", "cases/?show=split"):
            print(f"Stored, /{path}: {median(fetch(page + path) for _ in range(3)):.0f} ms")


def _scores(case_set: CaseSet) -> None:
    """Every decision is a model's, first with no score or confidence, and then with a score."""
    decisions = Decision.objects.filter(case__case_set=case_set)
    Player.objects.filter(pk__in=decisions.values("player")).update(kind="agent")
    CaseSet.objects.filter(pk=case_set.pk).update(allowed_labels=_LABELS[:1], prevalence=0.01)
    flagged = models.Case(models.When(action=_LABELS[0], then=0.0), default=1.0)
    seconds = []
    for score in (None, (flagged + Random()) / 2):
        decisions.update(confidence=None, model_score=score)
        rounds = []
        for _ in range(3):
            Snapshot.objects.all().delete()
            result, _, processor = _timed(partial(compare, case_set))
            rounds.append(processor)
        assert sum(each.scored for each in result.players) == (result.decisions if score else 0)
        seconds.append(median(rounds))
    print(
        f"{result.decisions:,} decisions, processor time: {seconds[0]:.1f} s without scores and "
        f"{seconds[1]:.1f} s with them, a ratio of {seconds[1] / seconds[0]:.2f} (target: 1.5)"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scores", type=int, metavar="N")
    parser.add_argument("--bare", action="store_true")
    wanted = parser.parse_args()
    compare(_made_up_set(1_000)[0])  # Imports SciPy.
    if wanted.scores:
        _scores(_made_up_set(wanted.scores)[0])
        return
    _against_bare()
    if wanted.bare:
        return
    _alpha()
    for decisions in (100_000, 1_000_000):
        case_set, accuracy = _made_up_set(decisions)
        result, wall, processor = _timed(partial(compare, case_set))
        assert result.decisions == decisions
        assert accuracy in [each.accuracy for each in result.players]
        print(f"{decisions:,} decisions: {wall:.1f} s, {processor:.1f} s of processor time")
    _page(case_set)
    _scores(case_set)
    print(f"Load average: {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")


if __name__ == "__main__":
    main()
