"""How far evaluations have got. Invalid answers and failed calls are counted in plain view."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Avg, Count, Q, Sum, TextField
from django.db.models.functions import Cast

from moderation.models import Decision, Episode
from research.models import Call, Evaluation


@dataclass
class Progress:
    evaluation: Evaluation
    cases: int
    finished: int = 0
    failed: int = 0
    score: float | None = None
    graded: int = 0
    correct: int = 0
    invalid: int = 0
    images_left_out: int = 0
    tokens: int | None = None
    seconds: float | None = None


def progress_of(evaluations: Iterable[Evaluation]) -> list[Progress]:
    rows = {each.pk: Progress(each, len(each.run.plan)) for each in evaluations}
    finished = Q(episode__run__in=rows, episode__status=Episode.Status.FINISHED)
    totals = [
        Episode.objects.filter(run__in=rows)
        .values("run")
        .annotate(
            finished=Count("pk", filter=Q(status=Episode.Status.FINISHED)),
            failed=Count("pk", filter=Q(status=Episode.Status.FAILED)),
            mean=Avg("score"),
        )
        .values_list("run", "finished", "failed", "mean"),
        Decision.objects.filter(finished)
        .values_list("episode__run")
        .annotate(
            graded=Count("correct"),
            right=Count("pk", filter=Q(correct=True)),
            invalid=Count("pk", filter=Q(error="invalid")),
        ),
        Call.objects.filter(episode__run__in=rows)
        .values_list("episode__run")
        .annotate(tokens=Sum("prompt_tokens") + Sum("completion_tokens"), mean=Avg("seconds")),
    ]
    names = [
        ("finished", "failed", "score"),
        ("graded", "correct", "invalid"),
        ("tokens", "seconds"),
    ]
    for fields, counted in zip(names, totals, strict=True):
        for pk, *values in counted:
            vars(rows[pk]).update(zip(fields, values, strict=True))
    _count_images_left_out(rows)
    return list(rows.values())


def _count_images_left_out(rows: dict[int, Progress]) -> None:
    blind = [pk for pk, row in rows.items() if "images" not in row.evaluation.run.player.identity]
    played = Episode.objects.filter(run__in=blind, status=Episode.Status.FINISHED)
    # No lookup finds a key within a JSON list on both databases, so its text narrows the search.
    likely = played.alias(text=Cast("revision__posts", TextField())).filter(
        text__contains='"image":'
    )
    for pk, posts in likely.values_list("run", "revision__posts"):
        rows[pk].images_left_out += sum("image" in post for post in posts)
