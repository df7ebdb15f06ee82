"""The one way to import, for the command, the page and REST."""

from dataclasses import replace
from pathlib import Path

from django.core.exceptions import ValidationError

from moderation.importing.mapping import Mapping
from moderation.importing.mapping.set_files import map_set_file
from moderation.importing.mapping.tables import map_table
from moderation.importing.mapping.target import check_table_options, find_target
from moderation.importing.outlining.recalling import read_for
from moderation.importing.planning.checker import check
from moderation.importing.progress import OnProgress
from moderation.importing.reading.set_files import is_set_file, read_set_file
from moderation.importing.remembering import remembered
from moderation.importing.report import Report, report_on
from moderation.importing.writing.writer import write
from players.models import User

_MOST_TRIES = 5


def import_file(
    path: Path,
    mapping: Mapping,
    *,
    name: str = "",
    by: User | None,
    dry_run: bool = False,
    on_progress: OnProgress = lambda stage, done, total: None,
) -> Report:
    """Import all of the file or none of it. `name` is the file's own, if `path` does not have it.

    Only `write` takes a lock. If the set has changed by then, the import starts again.
    Every fault is a ValidationError. Its code is "forbidden" if the role of `by` is the cause.
    """
    is_whole_set = is_set_file(path)
    for _ in range(_MOST_TRIES):
        target = find_target(mapping, by=by, is_set_file=is_whole_set)
        if is_whole_set:
            file = read_set_file(path)
            proposal = map_set_file(file, mapping, target, on_progress)
        else:
            table, settled, lasting, _, fault = read_for(target.case_set, path, mapping, name)
            if fault:
                raise ValidationError(fault)
            if settled.task != mapping.task:
                target = find_target(settled, by=by, is_set_file=False)
            check_table_options(settled, target.case_set)
            proposal = map_table(table, settled, target, on_progress)
            kept = remembered(target.case_set, lasting, table, proposal.date_order)
            proposal = replace(proposal, remembered=kept)
        plan = check(proposal)
        if dry_run or write(plan, on_progress):
            return report_on(plan, dry_run=dry_run)
    raise ValidationError(f"{mapping.set} kept changing while the file was read. Try again.")
