"""Turns a table or a set file into a `Proposal`."""

from moderation.importing.mapping import Mapping
from moderation.importing.mapping.set_files import map_set_file
from moderation.importing.mapping.tables import map_table
from moderation.importing.progress import Progress
from moderation.importing.proposal import Proposal, Target
from moderation.importing.reading.set_files import SetFile
from moot.lib.tables import Table


def map_file(
    file: Table | SetFile, mapping: Mapping, target: Target, on_progress: Progress
) -> Proposal:
    if isinstance(file, SetFile):
        return map_set_file(file, mapping, target, on_progress)
    return map_table(file, mapping, target, on_progress)
