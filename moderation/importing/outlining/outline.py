"""What the page knows of a file, kept so that no request has to read it again."""

from collections import Counter
from itertools import islice
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from moderation.importing.faults import shortened
from moderation.importing.mapping import READING, ROLES, Mapping
from moderation.importing.mapping.labels import is_loosely_written
from moderation.importing.outlining.recalling import read_for
from moderation.importing.outlining.sample import ONE_LABEL, Suggestion, lists_among
from moderation.importing.outlining.suggesting import SAMPLE_ROWS, suggest
from moderation.importing.raters import looks_like_a_model
from moderation.importing.reading.set_files import is_set_file
from moderation.importing.remembering import REMEMBERED
from moderation.models import CaseSet
from moderation.rules.taxonomy import folded
from moot.lib.tables.compression import checked_size
from moot.lib.tables.table import Shape, size_of

# Each column is two fields of a form, and Django takes a thousand.
MOST_COLUMNS = 300
_FIRST_ROWS, _MOST_VALUES, _LONGEST_CELL = 3, 100, 140
_SAMPLE_BYTES = 30_000_000


class Column(BaseModel):
    name: str
    first: list[str]
    values: list[str]  # Commonest first. Empty if there are too many to be labels.
    suggestion: Suggestion


class Outline(BaseModel):
    is_bundle: bool = False  # A set file.
    rows: int = 0
    size: int = 0  # Bytes in memory. A workbook is much smaller on disk.
    first_rows: list[int] = []
    columns: list[Column] = []
    notes: list[str] = []
    sheets: list[str] = []
    shape: Shape = "plain"
    is_recalled: bool = False  # The suggestions are how the set's earlier files were read.
    options: dict[
        str, Any
    ] = {}  # Suggested values for the fields of `Mapping` that name no column.


def outline_of(path: Path, how: Mapping, *, name: str) -> Outline:
    if is_set_file(path):
        return Outline(is_bundle=True, size=checked_size(path))
    into = CaseSet.objects.filter(slug=how.set).first() if how.set else None
    table, recalled, _, is_recalled, fault = read_for(into or CaseSet(), path, how, name)
    settled = table.settled
    if is_recalled:
        settled = {k: v for k, v in recalled.given().items() if k in REMEMBERED - {*READING}}
    elif fault:
        table.notes.append(f"Its columns differ from those of the earlier files of {how.set}.")
    # Neither Moot's own export nor a set's next file leaves anything to guess.
    guess = not is_recalled and "task" not in settled
    names, notes = table.columns[:MOST_COLUMNS], table.notes
    if len(table.columns) > MOST_COLUMNS:
        notes.append(f"Columns past the first {MOST_COLUMNS} are kept as hidden metadata.")
    sample: list[list[str]] = []
    counts = {at: Counter[str]() for at in range(len(names))}
    size = 0
    for number, cells in table.rows():
        size += size_of((number, cells))
        if not sample or (len(sample) < SAMPLE_ROWS and size < _SAMPLE_BYTES):
            sample.append([cell[:1000] for cell in cells[:MOST_COLUMNS]])
        for at, count in list(counts.items()):
            count[cells[at]] += 1
            if len(count) > _MOST_VALUES or len(cells[at]) > _LONGEST_CELL:
                del counts[at]
    first = list(islice(table.rows(), _FIRST_ROWS))
    columns = [
        Column(
            name=names[at],
            first=[shortened(cells[at], _LONGEST_CELL) for _, cells in first],
            values=_distinct_values(counts.get(at, Counter())),
            suggestion=suggestion,
        )
        for at, suggestion in enumerate(suggest(names, sample, settled, guess=guess))
    ]
    return Outline(
        rows=table.count,
        size=size,
        first_rows=[number for number, _ in first],
        columns=columns,
        notes=notes,
        sheets=table.sheets,
        shape=table.shape,
        is_recalled=is_recalled,
        options=_options(columns, sample) | {k: v for k, v in settled.items() if k not in ROLES},
    )


def _options(columns: list[Column], sample: list[list[str]]) -> dict[str, Any]:
    roles = [column.suggestion.role for column in columns]
    rated = [at for at, role in enumerate(roles) if role in {"answer", "raters", "rating"}]
    has_lists = any(lists_among({row[at] for row in sample} - {""}) for at in rated)
    rater_ids = columns[roles.index("rater_id")].values if "rater_id" in roles else []
    return {
        "multi_label": has_lists or ONE_LABEL in roles,
        "model_raters": list(filter(looks_like_a_model, rater_ids)),
    }


def _distinct_values(counts: Counter[str]) -> list[str]:
    values: dict[str, str] = {}
    lists = lists_among(counts.keys() - {""})
    for cell, _ in counts.most_common():
        for value in lists.get(cell, [cell]):
            values.setdefault(folded(value), value)
    return [value for key, value in values.items() if value and not is_loosely_written(key, values)]
