"""How far evaluations have got. Invalid answers, blocked posts and failed calls are counted."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from django.db.models import Avg, Count, F, Q, Sum, TextField
from django.db.models.functions import Cast

from moderation.desk.summary import totals_of
from moderation.models import Decision, Episode
from players.agents import model_of
from research.models import Call, Evaluation


@dataclass
class Progress:
    evaluation: Evaluation
    cases: int
    finished: int
    score: float | None
    failed: int = 0
    graded: int = 0
    correct: int = 0
    invalid: int = 0
    blocked: int = 0
    cut_off: int = 0  # Those of the invalid answers that ran into the token limit.
    images_left_out: int = 0
    tokens: int | None = None
    seconds: float | None = None


def progress_of(evaluations: Iterable[Evaluation]) -> list[Progress]:
    by_run = {each.pk: each for each in evaluations}
    totals = totals_of(by_run, None)
    rows = {pk: Progress(each, len(each.run.plan), *totals[pk]) for pk, each in by_run.items()}
    episodes = Episode.objects.filter(run__in=rows)
    failed = episodes.filter(status=Episode.Status.FAILED)
    decided = Decision.objects.filter(episode__in=episodes.filter(status=Episode.Status.FINISHED))
    calls = Call.objects.filter(episode__in=episodes)
    figures: list[Any] = [
        *failed.values(of_run=F("run")).annotate(failed=Count("pk")),
        *decided.values(of_run=F("episode__run")).annotate(
            graded=Count("correct"),
            correct=Count("pk", filter=Q(correct=True)),
            invalid=Count("pk", filter=Q(error="invalid")),
            blocked=Count("pk", filter=Q(error="blocked")),
        ),
        *calls.values(of_run=F("episode__run")).annotate(
            tokens=Sum("prompt_tokens") + Sum("completion_tokens"),
            seconds=Avg("seconds"),
            cut_off=Count("pk", filter=Q(finish_reason="length") & ~Q(invalid="")),
        ),
    ]
    for found in figures:
        pk = found.pop("of_run")
        rows[pk] = replace(rows[pk], **found)
    _count_images_left_out(rows)
    return list(rows.values())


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
