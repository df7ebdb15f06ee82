import os
import signal
import sys
import threading
import time
from typing import Any

from django.core.management.base import CommandError, CommandParser

from moderation.games.parts.baselines import BASELINES
from moderation.models import Difficulty, Episode
from moot.lib.plurals import counted
from moot.management.base import MootCommand, check
from players.agents import model_of
from players.language_models.forms import MODEL
from research.evaluations import harness_log
from research.evaluations import services as evaluations
from research.evaluations.forms import DEFAULTS, EvaluationForm
from research.evaluations.jobs import EvaluationJob
from research.evaluations.progress import progress_of
from research.models import Evaluation

_AGAIN = "Run the same command to resume."


class Command(MootCommand):
    help = "Have a language model or a baseline play a set. An unfinished run is resumed."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("--set", required=True, metavar="SLUG")
        who = parser.add_mutually_exclusive_group()
        who.add_argument("--model", metavar="NAME", help="default: MODEL_NAME")
        who.add_argument("--baseline", choices=BASELINES)
        add("--endpoint", metavar="NAME", help="one that an admin added; default: API_BASE_URL")
        add("--task", choices=Difficulty.values, help="play only this difficulty")
        add("--limit", type=int, metavar="N", help="play only the first N cases")
        add("--no-precedents", action="store_true", help="do not let the model search")
        add("--images", action="store_true", help="the model accepts images")
        for name, default in DEFAULTS.items():
            flag = f"--{name.replace('_', '-')}"
            add(flag, type=type(default), default=default, help="default: %(default)s")
        add("--fresh", action="store_true", help="start again instead of resuming")
        add("--log", choices=["openenv"], help="print the lines that OpenEnv harnesses read")

    def handle(self, *args: Any, log: str | None, fresh: bool, **options: Any) -> None:
        model = options["model"] or os.environ.get("MODEL_NAME", "")
        if not (model or options["baseline"]):
            raise CommandError("give --model NAME or --baseline NAME, or set MODEL_NAME.")
        form = EvaluationForm({**options, "model": model, "agent": options["baseline"] or MODEL})
        check(form)
        evaluation, new = form.start(by=None, for_workers=False, fresh=fresh)
        if not new:
            self.stderr.write(f"Resuming run {evaluation.pk}.")
            self._wait_for_lease_to_expire(evaluation)

        interrupted = self._play(evaluation, log_as=log and (options["baseline"] or model))
        evaluation.refresh_from_db()
        (self.stderr if log else self.stdout).write(_report(evaluation))
        if interrupted:
            self.stderr.write(f"Interrupted. {_AGAIN}")
            sys.exit(130)
        if evaluation.status != Evaluation.Status.FINISHED:
            cause = evaluation.error.rstrip(".") or "The run was cancelled"
            raise CommandError(f"{cause}. {_AGAIN}")

    def _wait_for_lease_to_expire(self, evaluation: Evaluation) -> None:
        """A killed process no longer renews its lease, which expires within seconds."""
        first = evaluation.claimed_until
        while evaluation.is_active:
            if evaluation.for_workers or evaluation.claimed_until != first:
                raise CommandError(f"run {evaluation.pk} is being played by another process.")
            time.sleep(0.5)
            evaluation.refresh_from_db()
        evaluations.resume(evaluation=evaluation)

    def _play(self, evaluation: Evaluation, *, log_as: str | None) -> bool:
        interrupted = threading.Event()
        signal.signal(signal.SIGINT, lambda *_: interrupted.set())
        before = progress_of([evaluation])[0]
        with self.progress("Cases", before.cases, before.finished) as advance:

            def on_episode(episode: Episode) -> None:
                advance(1)
                if log_as:
                    self.stdout.write("\n".join(harness_log.lines(episode, model=log_as)))
                    self.stdout.flush()

            job = EvaluationJob(evaluation.pk, should_stop=interrupted.is_set)
            job.on_episode, job.on_warning = on_episode, self.warn
            if not job.work():
                raise CommandError(f"run {evaluation.pk} is being played by another process.")
        return interrupted.is_set()


def _report(evaluation: Evaluation) -> str:
    run, done = evaluation.run, progress_of([evaluation])[0]
    parts = [f"{done.finished} of {done.cases} cases"]
    if done.score is not None:
        keys = " against model-labelled keys" if run.case_set.labelled_by == "model" else ""
        parts += [f"mean score {done.score:.3f}", f"{done.correct} of {done.graded} right{keys}"]
    parts += [f"{done.invalid} invalid", f"{done.blocked} blocked", f"{done.failed} failed"]
    if done.images_left_out:
        parts.append(f"{counted(done.images_left_out, 'image')} left out")
    if done.tokens is not None:
        parts.append(f"{done.tokens:,} tokens")
    lines = [f"Run {run.pk}, {run.player} on {run.case_set.slug}: {', '.join(parts)}."]
    if done.cut_off:
        lines.append(f"Replies cut off at the token limit: {done.cut_off}. Raise --max-tokens.")
    if (model := model_of(run.player)) and (adjustments := model.adjustments):
        lines.append(f"The endpoint needed changes to the request: {', '.join(adjustments)}.")
    return "\n".join(lines)
