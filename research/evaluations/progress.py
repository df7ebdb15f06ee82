"""How far evaluations have got. Invalid answers, blocked posts and failed calls are counted."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from django.db.models import Avg, Count, F, Q, QuerySet, Sum, TextField
from django.db.models.functions import Cast

from moderation.desk.summary import totals_of
from moderation.models import Decision, Episode
from moderation.regrading import graded
from moot.lib.intervals import Interval, count_interval, share_interval
from players.agents import model_of
from research.evaluations.costs import cost_of
from research.models import Call, Evaluation


@dataclass
class Progress:
    """`graded`, `correct` and `accuracy` go by the keys as they now stand."""

    evaluation: Evaluation
    cases: int
    finished: int
    score: float | None
    failed: int = 0
    graded: int = 0
    correct: int = 0
    accuracy: float | None = None
    posts: int = 0  # Those decided. A queue is one case with several.
    invalid: int = 0
    blocked: int = 0
    cut_off: int = 0  # Those of the invalid answers that ran into the token limit.
    images_left_out: int = 0
    tokens: int | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost_per_1000: float | None = None  # Dollars for 1,000 posts.
    seconds: float | None = None
    confidence_kinds: list[str] = field(default_factory=list)  # The commonest first.

    @property
    def confidence_names(self) -> list[str]:
        return [Call.ConfidenceKind(kind).label for kind in self.confidence_kinds]

    @cached_property
    def accuracy_interval(self) -> Interval | None:
        if not self.evaluation.run.case_set.game.has_queues:
            return count_interval(self.correct, self.graded) if self.graded > 1 else None
        marks = list(graded(decisions_of([self.evaluation.pk])).values_list("right", "case"))
        return share_interval(*zip(*marks, strict=True)) if marks else None


def decisions_of(runs: Collection[int]) -> QuerySet[Decision]:
    """Those that count: a queue's do once it is finished."""
    finished = Episode.objects.filter(run__in=runs, status=Episode.Status.FINISHED)
    return Decision.objects.filter(episode__in=finished)


def progress_of(evaluations: Iterable[Evaluation]) -> list[Progress]:
    by_run = {each.pk: each for each in evaluations}
    totals = totals_of(by_run, None)
    rows = {pk: Progress(each, len(each.run.plan), *totals[pk]) for pk, each in by_run.items()}
    episodes = Episode.objects.filter(run__in=rows)
    failed = episodes.filter(status=Episode.Status.FAILED)
    decided = decisions_of(rows)
    calls = Call.objects.filter(episode__in=episodes)
    figures: list[Any] = [
        *failed.values(of_run=F("run")).annotate(failed=Count("pk")),
        *graded(decided)
        .values(of_run=F("episode__run"))
        .annotate(graded=Count("pk"), correct=Count("pk", filter=Q(right=True))),
        *decided.values(of_run=F("episode__run")).annotate(
            posts=Count("pk"),
            invalid=Count("pk", filter=Q(error="invalid")),
            blocked=Count("pk", filter=Q(error="blocked")),
        ),
        *calls.values(of_run=F("episode__run")).annotate(
            input_tokens=Sum("prompt_tokens"),
            output_tokens=Sum("completion_tokens"),
            seconds=Avg("seconds"),
            cut_off=Count("pk", filter=Q(finish_reason="length") & ~Q(invalid="")),
        ),
    ]
    for found in figures:
        pk = found.pop("of_run")
        rows[pk] = replace(rows[pk], **found)
    for row in rows.values():
        row.accuracy = row.correct / row.graded if row.graded else None
        counts = [each for each in (row.input_tokens, row.output_tokens) if each is not None]
        row.tokens = sum(counts) if counts else None
        if row.posts and (cost := cost_of(row.evaluation)) is not None:
            row.cost_per_1000 = 1000 * cost / row.posts
    _find_confidence_kinds(rows, calls)
    _count_images_left_out(rows)
    return list(rows.values())


def _find_confidence_kinds(rows: dict[int, Progress], calls: QuerySet[Call]) -> None:
    kinds = calls.exclude(confidence_kind="").values_list("episode__run", "confidence_kind")
    for pk, kind, _ in kinds.annotate(count=Count("pk")).order_by("-count", "confidence_kind"):
        rows[pk].confidence_kinds.append(kind)
    # A call that was stored without a kind can only have had its confidence stated.
    without = [
        pk for pk, row in rows.items() if row.seconds is not None and not row.confidence_kinds
    ]
    stated = decisions_of(without).exclude(confidence=None)
    for pk in stated.values_list("episode__run", flat=True).distinct():
        rows[pk].confidence_kinds.append(Call.ConfidenceKind.STATED.value)


def _count_images_left_out(rows: dict[int, Progress]) -> None:
    models = {pk: model_of(row.evaluation.run.player) for pk, row in rows.items()}
    text_only = [pk for pk, model in models.items() if not (model and model.images)]
    played = Episode.objects.filter(run__in=text_only, status=Episode.Status.FINISHED)
    # No lookup finds a key within a JSON list on both databases, so its text narrows the search.
    likely = played.alias(text=Cast("revision__posts", TextField())).filter(
        text__contains='"image":'
    )
    for pk, posts in likely.values_list("run", "revision__posts"):
        rows[pk].images_left_out += sum("image" in post for post in posts)
