"""How far evaluations have got. Invalid answers, blocked posts and failed calls are counted."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Avg, Count, Q, Sum, TextField
from django.db.models.functions import Cast

from moderation.desk.summary import totals_of
from moderation.models import Decision, Episode
from players.agents import model_of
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
    blocked: int = 0
    cut_off: int = 0  # Those of the invalid answers that ran into the token limit.
    images_left_out: int = 0
    tokens: int | None = None
    seconds: float | None = None


def progress_of(evaluations: Iterable[Evaluation]) -> list[Progress]:
    rows = {each.pk: Progress(each, len(each.run.plan)) for each in evaluations}
    for pk, (finished, score) in totals_of(rows, None).items():
        rows[pk].finished, rows[pk].score = finished, score
    episodes = Episode.objects.filter(run__in=rows)
    decided = Decision.objects.filter(episode__in=episodes.filter(status=Episode.Status.FINISHED))
    calls = Call.objects.filter(episode__in=episodes)
    failed = episodes.filter(status=Episode.Status.FAILED)
    for pk, count in failed.values_list("run").annotate(Count("pk")):
        rows[pk].failed = count
    for marks in decided.values("episode__run").annotate(
        graded=Count("correct"),
        right=Count("pk", filter=Q(correct=True)),
        invalid=Count("pk", filter=Q(error="invalid")),
        blocked=Count("pk", filter=Q(error="blocked")),
    ):
        row = rows[marks["episode__run"]]
        row.graded, row.correct = marks["graded"], marks["right"]
        row.invalid, row.blocked = marks["invalid"], marks["blocked"]
    for use in calls.values("episode__run").annotate(
        tokens=Sum("prompt_tokens") + Sum("completion_tokens"),
        mean=Avg("seconds"),
        cut_off=Count("pk", filter=Q(finish_reason="length") & ~Q(invalid="")),
    ):
        row = rows[use["episode__run"]]
        row.tokens, row.seconds, row.cut_off = use["tokens"], use["mean"], use["cut_off"]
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
