import hashlib
import json
import multiprocessing
import os
import signal
import sys
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError, CommandParser

from moot.management.base import MootCommand, check
from players.language_models.forms import MODEL, SAMPLING
from players.language_models.responses import CallError
from simulation.batches.forms import BatchForm, TrainingDataForm
from simulation.engine import DETECTORS, PRESETS, Detector, ParameterError, preset, unparsed
from simulation.engine.adversaries.evasive import EVASIVE
from simulation.engine.adversaries.rule import RULE
from simulation.engine.detectors.learned import Learned
from simulation.engine.files import sft
from simulation.engine.files.folders import Folder, FolderError
from simulation.engine.learning.weights import SHIPPED, WeightsError, read_weights
from simulation.engine.texts import Bank, BankError
from simulation.live.language_models import LanguageModel, ModelDetector
from simulation.live.model_calls import IsWanted

_AGAIN = "Run the same command to resume."
_EPISODES_PER_PROCESS = 10  # For fewer, starting a process costs more than it saves.
_MOST_EVENTS_IN_PARALLEL = 10_000_000  # Each process holds a whole episode.


class Command(MootCommand):
    help = "Play InfoNet episodes, and write their files and training data. It resumes."

    def add_arguments(self, parser: CommandParser) -> None:
        add, usual = parser.add_argument, "default: %(default)s"
        add("--preset", default="classic", choices=PRESETS, help=usual)
        add("--detector", default="most-cited", choices=[*DETECTORS, MODEL], help=usual)
        add("--weights", type=Path, metavar="FILE", help="for learned, from train_detector")
        add("--episodes", type=int, default=1, metavar="N", help=usual)
        add("--seed", type=int, default=0, metavar="S", help=f"of the first episode; {usual}")
        add("--out", required=True, type=Path, metavar="DIR")
        add("--accounts", type=int, metavar="N", help="scales the preset, up to 1,000,000")
        add("--param", action="append", default=[], metavar="NAME=VALUE", help="repeatable")
        add("--texts", default=settings.MOOT_TEXT_BANK, metavar="DIR", help="a bank of texts")
        add("--adversary", default="rule", choices=["rule", EVASIVE, MODEL], help=usual)
        add("--model", help="default: MODEL_NAME")
        add("--adversary-model", metavar="MODEL", help="default: --model")
        add("--endpoint", metavar="NAME", help="one that an admin added; default: API_BASE_URL")
        for name, default in (SAMPLING | sft.DEFAULTS).items():
            add(f"--{name.replace('_', '-')}", type=type(default), default=default, help=usual)
        cores = os.cpu_count() or 1
        add("--jobs", type=int, default=cores, metavar="N", help=f"processes; {usual}")
        add("--metadata-only", action="store_true", help="write only each metadata.json")

    def handle(self, *args: Any, jobs: int, **options: Any) -> None:
        if jobs < 1:
            raise CommandError("--jobs must be at least 1.")
        if options["weights"] and options["detector"] != Learned.name:
            raise CommandError(f"--weights needs --detector {Learned.name}.")
        if options["accounts"] is not None:
            options["param"] = [*options["param"], f"accounts={options['accounts']}"]
        check(form := BatchForm({**options, "param": "\n".join(options["param"])}, None))
        check(training := TrainingDataForm(options))
        try:
            folder = _folder(form, options, self._keep_waiting)
            self._play(folder, 1 if form.detector_spec or form.adversary_spec else jobs)
            written = {}
            if not folder.metadata_only:
                written = folder.write_training_data(**training.cleaned_data)
        except (ParameterError, BankError, FolderError, WeightsError) as error:
            raise CommandError(error) from None
        except CallError as error:
            raise CommandError(f"{str(error).rstrip('.')}. {_AGAIN}") from None
        except BrokenExecutor:
            raise CommandError(f"a process was killed, perhaps for memory. {_AGAIN}") from None
        except OSError as error:
            raise CommandError(f"cannot write to {options['out']}: {error.strerror}.") from None
        except KeyboardInterrupt:
            self.stderr.write(f"Interrupted. {_AGAIN}")
            sys.exit(130)
        self.stdout.write(_report(folder, written))

    def _keep_waiting(self, warning: str) -> bool:
        self.warn(warning)
        return True

    def _play(self, folder: Folder, jobs: int) -> None:
        missing, steps = folder.missing(), folder.parameters.steps
        if there := folder.episodes - len(missing):
            self.stderr.write(f"{there} of {folder.episodes} episodes are already there.")
        jobs = min(jobs, len(missing) // _EPISODES_PER_PROCESS)
        with self.progress("Steps", len(missing) * steps) as advance:
            if jobs > 1 and folder.parameters.expected_events <= _MOST_EVENTS_IN_PARALLEL:
                _play_in_processes(folder, missing, jobs, lambda: advance(steps))
            else:
                for position in missing:
                    folder.play(position, lambda: advance(1))


def _folder(form: BatchForm, options: dict[str, Any], is_wanted: IsWanted) -> Folder:
    data = form.cleaned_data
    parameters = preset(data["preset"], **data["param"])
    bank = Bank.read(Path(options["texts"]).expanduser()) if options["texts"] else None
    detector, adversary = form.detector_spec, form.adversary_spec
    identities = [each and each.identity for each in (detector, adversary)]
    digest = hashlib.sha256(json.dumps(identities, sort_keys=True).encode())
    digest.update(b"tactics" if adversary else b"")  # A model of 0.1.0 had fewer moves.
    digest.update(bank.to_bytes() if bank else b"")
    weights = None
    make_detector: Callable[[], Detector]
    if detector:
        make_detector = partial(
            ModelDetector, LanguageModel(detector, form.key_variable, is_wanted)
        )
    elif data["detector"] == Learned.name:
        weights = read_weights((options["weights"] or SHIPPED).expanduser())
        digest.update(weights.model_dump_json().encode())
        make_detector = partial(Learned, weights)
    else:
        make_detector = DETECTORS[data["detector"]]
    return Folder(
        path=options["out"].expanduser(),
        episodes=data["episodes"],
        first_seed=data["seed"],
        parameters=parameters,
        detector=make_detector,
        adversary=LanguageModel(adversary, form.adversary_key_variable, is_wanted).moves
        if adversary
        else None,
        adversary_name=adversary.model if adversary else EVASIVE if form.evades else RULE,
        evades=form.evades,
        texts=bank,
        metadata_only=options["metadata_only"],
        settings=digest.hexdigest()[:16] if detector or adversary or bank or weights else "",
    )


def _play_in_processes(
    folder: Folder, positions: list[int], jobs: int, on_played: Callable[[], None]
) -> None:
    # On Ctrl-C they end at once and in silence, and this process does the explaining.
    quietly = {"initializer": signal.signal, "initargs": (signal.SIGINT, signal.SIG_DFL)}
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), **quietly)  # type: ignore[call-overload]
    try:
        # In chunks, since the folder and its bank of texts are sent with each.
        for _ in pool.map(folder.play, positions, chunksize=_EPISODES_PER_PROCESS):
            on_played()
    finally:
        pool.shutdown(cancel_futures=True)


def _report(folder: Folder, written: dict[str, int]) -> str:
    results = folder.results()
    names = {"F1": "f1", "precision": "precision", "recall": "recall", "reward": "reward"}
    means = ", ".join(f"{k} {fmean(each[v] for each in results):.3f}" for k, v in names.items())
    if None not in (reaches := [each["reach"] for each in results]):
        means += f", reach {fmean(reaches):.1f}"
    lines = [f"Episodes in {folder.path}: {len(results)}. Mean {means}."]
    lines += unparsed.in_words(unparsed.total(results))
    lines += [f"{folder.path / name}: {count:,} examples" for name, count in written.items()]
    if written and not any(written.values()):
        lines.append("No episode has both a parsed reply and an F1 of at least --min-f1.")
    return "\n".join(lines)
