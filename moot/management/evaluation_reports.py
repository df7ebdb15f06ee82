"""What `evaluate` prints of a run, and of a trial."""

import json

from moot.lib.plurals import counted
from players.agents import model_of
from research.evaluations.costs import dollars
from research.evaluations.progress import Progress
from research.evaluations.trials.results import Result
from research.models import Trial
from research.tuning import looks


def of_run(done: Progress) -> str:
    evaluation = done.evaluation
    run, split = evaluation.run, f" ({evaluation.split} split)" if evaluation.split else ""
    parts = [f"{done.finished} of {done.cases} cases"]
    if done.score is not None:
        parts.append(f"mean score {done.score:.3f}")
    if done.graded:
        keys = " against model-labelled keys" if run.case_set.labelled_by == "model" else ""
        parts.append(f"{done.correct} of {done.graded} right{keys}")
    parts += [f"{done.invalid} invalid", f"{done.blocked} blocked", f"{done.failed} failed"]
    if done.images_left_out:
        parts.append(f"{counted(done.images_left_out, 'image')} left out")
    if done.tokens is not None:
        parts.append(f"{done.tokens:,} tokens")
    lines = [f"Run {run.pk}, {run.player} on {run.case_set.slug}{split}: {', '.join(parts)}."]
    if done.confidence_names:
        lines.append(f"Confidence: {', or '.join(done.confidence_names)}.")
    if done.cost_per_1000 is not None:
        lines.append(f"Cost: {dollars(done.cost_per_1000)} for 1,000 posts.")
    if evaluation.shows_only_totals:
        times = counted(looks.count(run.case_set), "time")
        lines.append(f"The test split has been looked at {times}.")
    if done.cut_off:
        lines.append(f"Replies cut off at the token limit: {done.cut_off}. Raise --max-tokens.")
    if (model := model_of(run.player)) and (adjustments := model.adjustments):
        lines.append(f"The endpoint needed changes to the request: {', '.join(adjustments)}.")
    return "\n".join(lines)


def of_trial(trial: Trial) -> str:
    lines = []
    for result in map(Result.model_validate, trial.results):
        lines.append(f"Case {result.case}")
        for call in result.calls:
            body = json.dumps(call.request, indent=2, ensure_ascii=False)
            lines.append(f"Request: POST {call.url}\n{body}")
            lines += [f"Raw reply: {call.raw.strip()}"] * bool(call.raw)
            lines += [f"How it was read: {call.read_as}"] * bool(call.read_as)
        answer, key = result.answer or "none", result.key or "none"
        lines.append(f"{result.outcome.capitalize()}. Answer: {answer}. Key: {key}.")
        lines += [result.advice] * bool(result.advice) + [""]
    keys = " The keys are model-labelled." * (trial.case_set.labelled_by == "model")
    return "\n".join([*lines, f"No run was stored.{keys}"])
