import json
import os
import signal
import sys
import threading
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import CommandError, CommandParser

from moderation.games.parts.baselines import BASELINES
from moderation.models import Difficulty, Episode
from moderation.splits import Split
from moot.lib.tables.encodings import recognise
from moot.management import evaluation_reports as reports
from moot.management.base import MootCommand, check
from players.agents import model_of
from players.language_models import templates
from players.language_models.adapters.registry import ADAPTERS
from players.language_models.forms import MODEL
from research.evaluations import harness_log
from research.evaluations import services as evaluations
from research.evaluations.forms import DEFAULTS, EvaluationForm
from research.evaluations.jobs import EvaluationJob
from research.evaluations.progress import Progress, progress_of
from research.evaluations.trials.jobs import TrialJob
from research.models import Evaluation

_AGAIN = "Run the same command to resume."


class Command(MootCommand):
    help = "Have a model or a baseline play a set. An unfinished run is resumed."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("--set", required=True, metavar="SLUG")
        who = parser.add_mutually_exclusive_group()
        who.add_argument("--model", metavar="NAME", help="default, at a chat endpoint: MODEL_NAME")
        who.add_argument("--baseline", choices=BASELINES)
        add("--endpoint", metavar="NAME", help="one that an admin added; default: API_BASE_URL")
        add("--adapter", choices=ADAPTERS, help="the kind of model; default: chat")
        add("--prompt", metavar="FILE", help="your own, with {text}, {policy} and {labels}")
        add("--map", action="append", metavar="REPLY=LABEL", help="may be repeated")
        add("--field", metavar="NAME", help="the field of a JSON reply that holds the answer")
        add("--threshold", type=float, metavar="T", help="flag a score of T or more")
        add("--name", help="the agent's name in results")
        add("--split", choices=Split.values, help="play only this half of the set")
        add("--audit", metavar="NAME", help="play only the cases of this audit")
        add("--task", choices=Difficulty.values, help="play only this difficulty")
        add("--limit", type=int, metavar="N", help="play only the first N cases")
        add("--no-precedents", action="store_true", help="do not let the model search")
        add("--images", action="store_true", help="the model accepts images")
        for name, default in DEFAULTS.items():
            flag = f"--{name.replace('_', '-')}"
            add(flag, type=type(default), default=default, help="default: %(default)s")
        add("--fresh", action="store_true", help="start again instead of resuming")
        add("--try", action="store_true", help="show three requests and replies; store no run")
        add("--fail-under", type=float, metavar="ACCURACY", help="exit with 1 below this (0 to 1)")
        output = parser.add_mutually_exclusive_group().add_argument
        output("--json", action="store_true", help="print the result as JSON")
        output("--log", choices=["openenv"], help="print the lines that OpenEnv harnesses read")

    def handle(self, *args: Any, **options: Any) -> None:
        least, form = options["fail_under"], _form(options)
        self._interrupted = threading.Event()
        signal.signal(signal.SIGINT, lambda *_: self._interrupted.set())
        if options["try"]:
            self._try(form, options)
            return
        evaluation, new = form.start(
            by=None, for_workers=False, fresh=options["fresh"], any_wording=least is None
        )
        if not new:
            self._resume(evaluation)
        model = model_of(evaluation.run.player)
        name = (model and model.model) or evaluation.run.player.name
        done = self._play(evaluation, log_as=options["log"] and (options["baseline"] or name))
        fault = _fault(done, least)
        if options["json"]:
            from moot.api.evaluation_runs import EvaluationOut, shown  # Slow to import.

            figures = EvaluationOut(**shown(done)).model_dump(mode="json")
            gate = {"fail_under": least, "passed": None if least is None else not fault}
            self._print_json({"run_id": evaluation.pk, **figures, **gate})
        else:
            (self.stderr if options["log"] else self.stdout).write(reports.of_run(done))
        if self._interrupted.is_set():
            self.stderr.write(f"Interrupted. {_AGAIN}")
            sys.exit(130)
        if done.evaluation.status == Evaluation.Status.FINISHED and done.evaluation.error:
            self.stderr.write(done.evaluation.error)
        if fault:
            raise CommandError(fault)

    def _try(self, form: EvaluationForm, options: dict[str, Any]) -> None:
        if options["fail_under"] is not None or options["fresh"] or options["log"]:
            raise CommandError(
                "--try stores no run, so it takes no --fail-under, --fresh or --log."
            )
        trial = form.try_out(by=None, for_workers=False)
        job = TrialJob(trial.pk, should_stop=self._interrupted.is_set)
        job.on_warning = self.warn
        job.work()
        trial.refresh_from_db()
        if options["json"]:
            from moot.api.evaluations import trial_out  # Slow to import.

            self._print_json(trial_out(trial).model_dump(mode="json", exclude={"id"}))
        else:
            self.stdout.write(reports.of_trial(trial))
        trial.delete()
        if self._interrupted.is_set():
            sys.exit(130)
        if trial.error:
            raise CommandError(trial.error)

    def _print_json(self, value: dict[str, Any]) -> None:
        self.stdout.write(json.dumps(value, indent=2, ensure_ascii=False))

    def _resume(self, evaluation: Evaluation) -> None:
        """A killed process no longer renews its lease, which expires within seconds."""
        self.stderr.write(f"Resuming run {evaluation.pk}.")
        version, now = evaluation.policy_version, evaluation.run.case_set.policy.current
        if version and now and version != now:
            kept = f"It keeps policy {version.short_name}"
            self.stderr.write(f"{kept}. To start again under {now.short_name}, add --fresh.")
        first = evaluation.claimed_until
        while evaluation.is_active:
            if evaluation.for_workers or evaluation.claimed_until != first:
                raise CommandError(f"run {evaluation.pk} is being played by another process.")
            if self._interrupted.wait(0.5):
                sys.exit(130)
            evaluation.refresh_from_db()
        evaluations.resume(evaluation=evaluation)

    def _play(self, evaluation: Evaluation, *, log_as: str | None) -> Progress:
        before = progress_of([evaluation])[0]
        with self.progress("Cases", before.cases, before.finished) as advance:

            def on_episode(episode: Episode) -> None:
                advance(1)
                if log_as:
                    self.stdout.write("\n".join(harness_log.lines(episode, model=log_as)))
                    self.stdout.flush()

            job = EvaluationJob(evaluation.pk, should_stop=self._interrupted.is_set)
            job.on_episode, job.on_warning = on_episode, self.warn
            if not job.work():
                raise CommandError(f"run {evaluation.pk} is being played by another process.")
        if not (found := progress_of(Evaluation.objects.in_full().filter(pk=evaluation.pk))):
            raise CommandError(f"run {evaluation.pk} has been deleted.")
        return found[0]


def _form(options: dict[str, Any]) -> EvaluationForm:
    if not any([*map(options.get, ["model", "baseline", "adapter"]), os.environ.get("MODEL_NAME")]):
        raise CommandError("give --model NAME or --baseline NAME, or set MODEL_NAME.")
    least, path = options["fail_under"], options["prompt"]
    if least is not None and not 0 <= least <= 1:
        raise CommandError("--fail-under: Give an accuracy from 0 to 1, such as 0.9 for 90%.")
    given = {"agent": options["baseline"] or MODEL, "map": "\n".join(options["map"] or [])}
    form = EvaluationForm(options | given | {"prompt": "" if path is None else _prompt(Path(path))})
    check(form)
    keyed = form.cleaned_data["set"].cases.filter(revision__answer_key__isnull=False)
    if least is not None and set(form.cases).isdisjoint(keyed.values_list("pk", flat=True)):
        raise CommandError("--fail-under: These cases have no answer keys, so no accuracy.")
    return form


def _prompt(path: Path) -> str:
    most = templates.MOST_CHARACTERS
    try:
        with path.open("rb") as file:
            content = file.read(4 * most + 1)
        if len(content) > 4 * most:
            raise CommandError(f"--prompt: {path} is over the limit of {most:,} characters.")
        with (
            TemporaryDirectory() as folder
        ):  # The decoder reads twice, which a pipe does not allow.
            (copy := Path(folder, "prompt")).write_bytes(content)
            with recognise(copy).open() as decoded:
                text = decoded.read()
    except OSError as error:
        raise CommandError(f"--prompt: {path} cannot be read: {error.strerror}.") from None
    except ValidationError:
        text = None
    if text is None or "\0" in text:
        raise CommandError(f"--prompt: {path} is not plain text. Save it as UTF-8.")
    if not text.strip():
        raise CommandError(f"--prompt: {path} is empty.")
    return text


def _fault(done: Progress, least: float | None) -> str:
    """Why the command fails, if it does."""
    evaluation = done.evaluation
    if evaluation.status != Evaluation.Status.FINISHED:
        cause = evaluation.error.rstrip(".") or "The run was cancelled"
        is_unreadable = done.invalid and done.invalid + done.blocked == done.posts
        return f"{cause}." if is_unreadable and not done.failed else f"{cause}. {_AGAIN}"
    if least is None or (done.accuracy is not None and done.accuracy >= least):
        return ""
    return f"The accuracy, {done.correct} of {done.graded}, is under {least:g}."
