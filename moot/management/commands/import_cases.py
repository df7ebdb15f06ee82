import argparse
import csv
import gc
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, get_args

from django.core.exceptions import ValidationError
from django.core.management.base import CommandError, CommandParser

from moderation.games.registry import TASKS
from moderation.importing.importer import import_file
from moderation.importing.mapping import (
    LAST_HEADER_ROW,
    MAY_REPEAT,
    REPEATED,
    ROLES,
    Mapping,
    flag_of,
)
from moderation.importing.progress import OnProgress
from moderation.importing.reading.policy_text import LONGEST_POLICY
from moot.lib.tables import encodings, limits
from moot.lib.tables.dates import DateOrder
from moot.lib.tables.table import SHAPES
from moot.management.base import MootCommand
from precedents.models import Labeller


def _commas(text: str) -> list[str]:
    """A label that holds a comma goes in double quotes."""
    cells = next(csv.reader([" ".join(text.split())], skipinitialspace=True))
    return [cell.strip() for cell in cells if cell.strip()]


def _row_number(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= LAST_HEADER_ROW:
        raise argparse.ArgumentTypeError("give a row's number, from 1, or else --no-header.")
    return int(text)


# The fields of `Mapping`, which gives each flag its name, its help and its usual form.
_GROUPS = {
    "the set": "set name task policy use_policy update afresh",
    "cases": "text id context answer explanation clause difficulty sensitive show labelled_by",
    "labels": "labels multi_label ordinal allowed map",
    "ratings": "raters models scores votes rater_id rating model_raters reasons confidences",
    "real decisions": "decided_at date_order group",
    "precedents": "precedents tags",
    "the file": "encoding delimiter sheet header_row no_header shape",
}
_UNUSUAL: dict[str, dict[str, Any]] = {
    "set": {"metavar": "SLUG", "required": True},
    "task": {"choices": list(TASKS)},
    "policy": {"metavar": "FILE"},
    "use_policy": {"metavar": "SLUG"},
    "labelled_by": {"choices": Labeller.values},
    "labels": {"metavar": "A,B,C", "type": _commas},
    "allowed": {"metavar": "A,B", "type": _commas},
    "map": {"metavar": "VALUE=VERDICT", "action": "append"},
    "votes": {"metavar": "LABEL=COL", "action": "append"},
    "model_raters": {"metavar": "NAME"},
    "reasons": {"metavar": "[RATER=]COL"},
    "confidences": {"metavar": "[RATER=]COL"},
    "date_order": {"choices": get_args(DateOrder)},
    "shape": {"choices": list(SHAPES)},
    "header_row": {"metavar": "N", "type": _row_number},
}
_PAIRS = {"map": "verdicts", "votes": "columns"}


def _options(name: str) -> dict[str, Any]:
    field = Mapping.model_fields[name]
    usual = {"dest": name, "help": field.description}
    if field.annotation is bool:
        usual["action"] = "store_true"
    elif name in REPEATED or name in MAY_REPEAT:
        usual |= {"action": "append", "metavar": "COL"}
    elif name in ROLES:
        usual["metavar"] = "COL"
    return usual | _UNUSUAL.get(name, {})


class Command(MootCommand):
    help = (
        "Import cases, ratings or precedents from CSV, TSV, JSON, JSON Lines, Parquet or xlsx, "
        "or a whole set from its own file. A flag for several columns is repeated, once for each."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--dry-run", action="store_true", help="Only say what would happen.")
        for title, names in _GROUPS.items():
            group = parser.add_argument_group(title)
            for name in names.split():
                group.add_argument(flag_of(name), **_options(name))

    def run_from_argv(self, argv: list[str]) -> None:
        # An import triggers hundreds of full collections. Each would scan all that start-up loaded.
        gc.freeze()
        gc.set_threshold(20_000)
        super().run_from_argv(argv)

    def handle(self, *args: Any, file: Path, dry_run: bool, **options: Any) -> None:
        given = {name: options[name] for name in Mapping.model_fields if options[name]}
        try:
            given |= {
                "set": options["set"],
                **{name: _pairs(name, options[name]) for name in _PAIRS},
            }
            if "policy" in given:
                given["policy"] = _read_policy(Path(given["policy"]))
            with self._stages() as on_progress:
                report = import_file(
                    Path(file), Mapping(**given), by=None, dry_run=dry_run, on_progress=on_progress
                )
        except ValidationError as error:
            raise CommandError("\n".join(error.messages)) from None
        self.stdout.write("\n".join(report.lines()))

    @contextmanager
    def _stages(self) -> Iterator[OnProgress]:
        """One bar for each stage, in turn."""
        with ExitStack() as bar:
            last_stage, last_done, advance = "", 0, None

            def on_progress(stage: str, done: int, total: int) -> None:
                nonlocal last_stage, last_done, advance
                if advance is None or stage != last_stage:
                    bar.close()
                    advance, last_done = bar.enter_context(self.progress(stage, total)), 0
                advance(done - last_done)
                last_stage, last_done = stage, done

            yield on_progress


def _pairs(name: str, entries: list[str] | None) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for entry in entries or ():
        left, equals, right = entry.rpartition("=")
        if not equals:
            raise CommandError(f"--{name}: give {_UNUSUAL[name]['metavar']}, not {entry!r}.")
        if pairs.setdefault(left, right) != right:
            raise CommandError(f"--{name}: {left!r} is given two {_PAIRS[name]}.")
    return pairs


def _read_policy(path: Path) -> str:
    try:
        limits.check_size(path.stat().st_size)
        with encodings.recognise(path).open() as file:
            text: str = file.read(LONGEST_POLICY + 1)
    except OSError as error:
        raise CommandError(f"--policy: cannot read {path}: {error.strerror}.") from None
    except ValidationError as error:
        raise CommandError(f"--policy: {error.messages[0]}") from None
    if not text.strip():
        raise CommandError(f"--policy: {path} is empty.")
    return text
