import codecs
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import pydantic
from django.core.management.base import CommandError, CommandParser

from moderation.importing import set_file
from moderation.models import CaseSet, Run
from moderation.splits import Split, only
from moot.lib.plurals import counted
from moot.management.base import MootCommand
from players.activity.log import record
from players.activity.models import Kind
from research.exports import keys
from research.exports.batches import Batch, Row
from research.exports.downloads import for_the_log
from research.exports.formats import FORMATS, json_lines
from research.exports.rows import Reader
from research.exports.selection import Selection


class Command(MootCommand):
    help = "Write decisions as labelled rows, a set's keys as chat examples, or a whole set."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("--set", metavar="SLUG", help="default: every set")
        add("--run", type=int, metavar="ID")
        formats = [*FORMATS, keys.FORMAT, "set"]
        add("--format", choices=formats, help="default: by --out's suffix, or jsonl")
        add("--out", type=Path, metavar="FILE", help="default: standard output")
        add("--pseudonyms", action="store_true", help="instead of people's names")
        add("--split", choices=Split.values, help="only that split's cases")
        add("--player", metavar="NAME")
        add("--player-kind", choices=["human", "agent"])
        add("--attempt", type=int, metavar="N", help="1 for first attempts")
        add("--valid", action="store_true", default=None, help="only answers that could be read")
        add("--correct", action="store_true", default=None, help="only right answers")

    def handle(self, *args: Any, format: str | None, out: Path | None, **options: Any) -> None:
        suffix = out.suffix[1:].lower() if out else ""
        format = format or (suffix if suffix in FORMATS else "jsonl")
        try:
            selection = Selection.model_validate(options)
        except pydantic.ValidationError as failure:
            raise CommandError("--{loc[0]}: {msg}.".format_map(failure.errors()[0])) from None
        case_set = _checked_set(selection)
        if format in {"set", keys.FORMAT} and not case_set:
            raise CommandError(f"--format {format} needs --set.")
        if case_set and format == keys.FORMAT:
            self._write_keys(case_set, selection, out)
            return
        if case_set and format == "set":
            record(Kind.EXPORTED, format=format, set=case_set.pk)
            self._write(set_file.dump(case_set), out)
            return
        if format == "parquet" and str(out or "-") == "-" and sys.stdout.isatty():
            raise CommandError("Parquet is not text. Give --out FILE.")
        decisions = (wanted := selection.for_format(format)).decisions()
        if wanted != selection and (left_out := selection.decisions().count() - decisions.count()):
            self.stderr.write(f"Left out: {counted(left_out, 'decision')} in excluded runs.")
        if not (total := decisions.count()):
            self.stderr.write("No decision matches, so the export has no rows.")
        record(Kind.EXPORTED, **for_the_log(selection, format, options["pseudonyms"]))
        partial: list[int] = []
        chosen = FORMATS[format]
        batches = Reader(options["pseudonyms"]).batches(decisions, in_order=chosen.is_typed)
        with self.progress("Decisions", total) as advance:
            self._write(chosen.write(_counted(batches, advance, partial)), out)
        if format == "sft" and (left_out := sum(partial)):
            self.stderr.write(f"Left out: {counted(left_out, 'rating')} with an unknown label.")

    def _write_keys(self, case_set: CaseSet, selection: Selection, out: Path | None) -> None:
        ids = keys.ids_of(keys.cases_of(case_set, selection))
        record(Kind.EXPORTED, format=keys.FORMAT, set=case_set.pk, split=selection.split)
        written: set[str] = set()

        def batches(advance: Callable[[int], None]) -> Iterator[list[Row]]:
            for rows in keys.batches(case_set, ids):
                yield rows
                written.update(cases := {row["case_id"] for row in rows})
                advance(len(cases))

        with self.progress("Cases", len(ids)) as advance:
            self._write(json_lines(batches(advance)), out)
        cases = case_set.cases.all()
        total = (only(selection.split, cases) if selection.split else cases).count()
        if left_out := total - len(written):
            causes = "retired, held for an exam, or without a whole key"
            self.stderr.write(f"Left out: {counted(left_out, 'case')} ({causes}).")
        if not written:
            self.stderr.write("No key matches, so the export has no rows.")

    def _write(self, pieces: Iterable[bytes], out: Path | None) -> None:
        if out is not None and str(out) != "-":
            _save(pieces, out)
        elif sys.stdout.isatty():  # A terminal would obey the control characters in a post.
            for text in codecs.iterdecode(pieces, "utf-8-sig"):
                self.stdout.write(text.replace("\r\n", "\n"), ending="")
        else:
            _pipe(pieces)


def _checked_set(selection: Selection) -> CaseSet | None:
    case_set = CaseSet.objects.filter(slug=selection.set).first()
    if selection.set is not None and not case_set:
        slugs = ", ".join(CaseSet.objects.values_list("slug", flat=True))
        raise CommandError(f"there is no set {selection.set!r}. Use one of: {slugs}.")
    runs = case_set.runs if case_set else Run.objects
    if selection.run is not None and not runs.filter(pk=selection.run).exists():
        raise CommandError(f"there is no run {selection.run}{' in that set' if case_set else ''}.")
    return case_set


def _counted(
    batches: Iterable[Batch], advance: Callable[[int], None], partial: list[int]
) -> Iterator[Batch]:
    """Adds to `partial` how many answers of each batch leave a label unknown."""
    for rows in batches:
        partial.append(sum(map(bool, rows.column("action_unknown"))))
        yield rows
        advance(len(rows))


def _pipe(pieces: Iterable[bytes]) -> None:
    try:
        sys.stdout.buffer.writelines(pieces)
        sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # For the last flush.
        if not isinstance(error, BrokenPipeError):  # Such as `| head`.
            raise CommandError(f"cannot write to standard output: {error.strerror}.") from None


def _save(pieces: Iterable[bytes], out: Path) -> None:
    """A plain file is replaced by a finished draft, so a failure keeps the earlier one."""
    draft = out.parent / f".{out.name}.{os.getpid()}"
    try:
        in_place = out.is_symlink() or (out.exists() and not out.is_file())
        with (out if in_place else draft).open("wb") as file:
            file.writelines(pieces)
        if not in_place:
            draft.replace(out)
    except OSError as error:
        raise CommandError(f"cannot write to {out}: {error.strerror}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()
