"""The results of a run."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from statistics import fmean

from django.db import connection
from django.db.models import Avg, Count, Q

from moderation import secrecy
from moderation.models import Decision, Episode, Run
from moderation.regrading import graded
from players.models import User


@dataclass(frozen=True)
class Tally:
    correct: int
    total: int
    title: str = ""


@dataclass(frozen=True)
class Row:
    """An episode with its results, which are empty until the run shows feedback."""

    episode: Episode
    decisions: list[Decision]
    score: float | None

    @property
    def only(self) -> Decision | None:
        is_single = len(self.episode.revision.posts) == 1
        return self.decisions[0] if is_single and self.decisions else None

    @property
    def unanswered(self) -> int:
        return len(self.episode.revision.posts) - len(self.decisions)

    @property
    def is_partly_right(self) -> bool:
        board = self.episode.run.case_set.game.board
        return self.only is not None and board.is_partly_right(self.only)

    @property
    def right(self) -> int:
        return sum(bool(decision.correct) for decision in self.decisions)


@dataclass(frozen=True)
class Summary:
    rows: list[Row]
    score: float | None
    accuracy: Tally
    clauses: list[Tally]
    errors: list[tuple[str, int]]
    right_now: int | None  # Under the keys as they now stand, if that makes a difference.
    sealed: int  # Episodes that are left out.


def summarise(run: Run, *, sealed_cases: Collection[int] = ()) -> Summary:
    everything = list(
        run.episodes.select_related("revision", "policy_version").order_by("position")
    )
    hidden = sealed_cases if run.shows_feedback else ()
    episodes = [each for each in everything if each.case_id not in hidden]
    decisions, right_now = defaultdict(list), 0
    if run.shows_feedback:
        # An answer counts even in a queue that was cut short, unless a failed call will replay it.
        unsettled = [Episode.Status.OPEN, Episode.Status.FAILED]
        given = Decision.objects.filter(episode__run=run).exclude(episode__status__in=unsettled)
        for decision in given:
            decisions[decision.episode_id].append(decision)
        shown = given.exclude(case__in=sealed_cases).exclude(correct=None)
        right_now = graded(shown).filter(right=True).count()
    rows = [
        Row(episode, decisions[episode.pk], episode.score if run.shows_feedback else None)
        for episode in episodes
    ]

    game, by_clause, titles, marks = run.case_set.game, defaultdict(list), {}, []
    for row in rows:
        for decision in row.decisions:
            if decision.correct is not None:
                marks.append(decision.correct)
                clause, key = decision.expected_clause, decision.expected
                by_topic = game.marks_by_topic(clause or key, decision.action, key)
                for topic, is_right in by_topic.items():
                    by_clause[name := clause or game.verdict_name(topic)].append(is_right)
                    titles[name] = row.episode.policy_version.title_of(name)
    clauses = [Tally(sum(each), len(each), titles[name]) for name, each in by_clause.items()]
    scores = [row.score for row in rows if row.score is not None]
    errors = Counter(each.error for row in rows for each in row.decisions if each.error)
    accuracy = Tally(sum(marks), len(marks))
    return Summary(
        rows=rows,
        score=_rounded(fmean(scores) if scores else None),
        accuracy=accuracy,
        clauses=sorted(clauses, key=lambda each: (each.correct / each.total, each.title)),
        errors=errors.most_common(),
        right_now=None if right_now == accuracy.correct else right_now,
        sealed=len(everything) - len(episodes),
    )


def totals_of(run_ids: Collection[int], viewer: User | None) -> dict[int, tuple[int, float | None]]:
    """Each run's finished episodes and mean score. No case in the viewer's open exams is in it."""
    sealed = secrecy.sealed_case_ids(viewer.pk if viewer else None)
    rows = (
        Episode.objects.filter(run__in=run_ids)
        .values_list("run")
        .annotate(
            finished=Count("pk", filter=Q(status=Episode.Status.FINISHED)),
            mean=Avg("score", filter=~Q(case__in=sealed)),
        )
    )
    found = {pk: (count, _rounded(score)) for pk, count, score in rows}
    return {pk: found.get(pk, (0, None)) for pk in run_ids}


def mean_of(run: Run, viewer: User) -> float | None:
    """As in `totals_of`. It is plain SQL because each step shows it. See benchmarks/desk.py."""
    sealed = secrecy.sealed_case_ids(viewer.pk)
    with connection.cursor() as cursor:
        cursor.execute("SELECT case_id, score FROM moderation_episode WHERE run_id = %s", [run.pk])
        scores = [score for case, score in cursor if score is not None and case not in sealed]
    return _rounded(fmean(scores) if scores else None)


def cases_left(runs: Collection[Run]) -> dict[int, int]:
    """By run, the cases of its plan that were neither decided nor skipped."""
    dealt_with = Episode.objects.filter(
        run__in=runs, status__in=[Episode.Status.FINISHED, Episode.Status.SKIPPED]
    )
    counts = dict(dealt_with.values_list("run").annotate(Count("pk")))
    return {run.pk: max(0, len(run.plan) - counts.get(run.pk, 0)) for run in runs}


def _rounded(mean: float | None) -> float | None:
    """Python and each database add up differently, and 0.495 must not show as 0.49 on one page."""
    return None if mean is None else round(mean, 9)
