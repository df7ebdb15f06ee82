"""Real runs of a label set, whose model answers from a string: `x` is invalid, `!` a failure."""

from contextlib import suppress
from io import StringIO

from django.core.management import CommandError, call_command

from moderation.models import CaseRevision
from players.models import Endpoint
from research.models import Evaluation
from tests.support.model_server import fails, says


def play(model, answers, *arguments, name="small", **changes):
    Endpoint.objects.get_or_create(name="local", defaults={"base_url": model.url})
    model.script = [
        fails(400) if x == "!" else says(f'{{"label": "{x}", "reason": "So.", "confidence": 0.8}}')
        for x in answers
    ]
    options = ["--model", name, "--endpoint", "local", "--concurrency", "1", "--fresh"]
    with suppress(*[CommandError] * ("!" in answers)):
        call_command("evaluate", "--set", "labels", *options, *arguments, stdout=StringIO())
    pk = Evaluation.objects.latest("pk").pk
    Evaluation.objects.filter(pk=pk).update(**changes)
    return Evaluation.objects.get(pk=pk)


def correct_key(case, verdict):
    before = case.revision
    case.verdict = verdict
    case.revision = CaseRevision.objects.create(
        case=case,
        number=before.number + 1,
        difficulty=before.difficulty,
        posts=before.posts,
        answer_key={"verdict": verdict, "clause": ""},
    )
    case.save()
