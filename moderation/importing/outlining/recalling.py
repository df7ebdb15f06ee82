"""Reads a table, and fills in its mapping from what the set remembers of earlier files."""

from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError

from moderation.importing.exports import as_ratings, is_export
from moderation.importing.faults import listed
from moderation.importing.mapping import ROLES, Mapping, flag_of
from moderation.importing.outlining.sample import Sample
from moderation.importing.outlining.words import KEY, MODEL, TALLY
from moderation.importing.remembering import (
    NEEDED,
    REMARKS,
    REMEMBERED,
    erased_columns,
    has_real_decisions,
)
from moderation.models import CaseSet
from moot.lib.tables import Table, read_table
from moot.lib.tables.table import fold

_JUDGEMENTS = {"answer", "raters", "rating", "models", "scores", "votes"}
_SAMPLED_ROWS = 50_000


class Reading(NamedTuple):
    table: Table
    mapping: Mapping
    lasting: Mapping  # The same, with the remembered columns that only this file lacks.
    is_recalled: bool = False
    fault: str = ""  # Why what the set remembers does not fit, if nothing else says what to do.


def read_for(case_set: CaseSet, path: Path, mapping: Mapping, name: str) -> Reading:
    """Whoever names the text or the id means only the columns that they name, unless the set
    holds real decisions and this is another file of those."""

    def read(how: Mapping) -> Table:
        multi_label = how.multi_label or case_set.multi_label
        table = read_table(path, replace(how.reading(name), multi_label=multi_label))
        return _without_erased(table, case_set, mapping)

    before = {k: v for k, v in case_set.import_mapping.items() if k in REMEMBERED and v}
    is_named, fault = bool(mapping.text or mapping.id), ""
    is_wanted = has_real_decisions(before) if is_named else before
    table = None
    if is_wanted and not mapping.afresh and not mapping.precedents:
        with suppress(ValidationError):  # If the file is at fault, it is raised again below.
            table = read(Mapping(**before | mapping.given()))
    if table and not is_export(table):
        recall = _Recall(case_set, before, mapping, table)
        if not (lacking := recall.lacking()):
            return recall.reading()
        fault = (
            f"Earlier files of {case_set.slug} had {', '.join(lacking)}, and this one has "
            f"{listed(table.columns, most=40)}. Name the column that replaces each, or name every "
            "column and say to start afresh (--afresh)."
        )
        if is_named and recall.has_ratings() and _JUDGEMENTS.isdisjoint(mapping.given()):
            raise ValidationError(fault)
    table = as_ratings(read(mapping), mapping)
    settled = mapping.settled_by(table)
    return Reading(table, settled, settled, fault="" if settled.text or settled.id else fault)


def _without_erased(table: Table, case_set: CaseSet, mapping: Mapping) -> Table:
    named = _columns_in(mapping.given())
    if not (gone := [c for c in erased_columns(case_set, table.columns) if fold(c) not in named]):
        return table
    kept = [at for at, name in enumerate(table.columns) if name not in gone]
    return replace(
        table,
        columns=[table.columns[at] for at in kept],
        rows=lambda: ((n, [cells[at] for at in kept]) for n, cells in table.rows()),
        notes=[*table.notes, f"Left out, since their rater was erased: {listed(gone)}."],
    )


def _entries(role: str, value: Any) -> dict[str, str]:
    """Each of a field's entries, with its column."""
    if isinstance(value, dict):
        return value
    entries = [value] if isinstance(value, str) else value
    return {entry: entry.split("=", 1)[-1] if role in REMARKS else entry for entry in entries}


def _columns_in(fields: dict[str, Any]) -> set[str]:
    roles = fields.keys() & {*ROLES, *REMARKS}
    return {fold(column) for role in roles for column in _entries(role, fields[role]).values()}


def _among(fields: dict[str, Any], columns: set[str]) -> dict[str, Any]:
    """The fields, without whatever names another column."""
    kept, gone = dict(fields), _columns_in(fields) - columns
    for role in fields.keys() & {*ROLES, *REMARKS}:
        value = fields[role]
        entries = {
            entry: column
            for entry, column in _entries(role, value).items()
            if fold(column) in columns
            and not (role in REMARKS and fold(entry.partition("=")[0]) in gone)
        }
        kept[role] = entries if isinstance(value, dict) else list(entries)
        if isinstance(value, str):
            kept[role] = value if entries else ""
    kept["map"] = {k: v for k, v in fields.get("map", {}).items() if fold(k) not in gone}
    return {name: value for name, value in kept.items() if value}


class _Recall:
    def __init__(
        self, case_set: CaseSet, before: dict[str, Any], mapping: Mapping, table: Table
    ) -> None:
        self._case_set, self._table, self._before = case_set, table, before
        self._given = given = mapping.given()
        # A column that is named now loses the role that it had.
        self._free = _columns_in(before) - _columns_in(given)
        self._present = _among(before, self._free.intersection(map(fold, table.columns)))
        self._fields = self._present | given

    def has_ratings(self) -> bool:
        return "raters" in self._fields or not {"rater_id", "rating"}.isdisjoint(self._fields)

    def lacking(self) -> list[str]:
        given, needed = self._given, list(NEEDED)
        if "id" in given:
            needed.remove("text")
        if {"text", "id"} & given.keys() and {"raters", "rating"} & given.keys():
            return []  # It is named in full, and takes whatever else fits.
        if "text" not in self._before:
            needed.append("id")
        if "rater_id" not in self._before and not self._new_raters():
            needed.append("raters")
        return [
            f"{listed(_entries(role, self._before[role]))} ({flag_of(role)})"
            for role in needed
            if role in self._before and role not in self._fields
        ]

    def reading(self) -> Reading:
        notes, given, table = self._table.notes, self._given, self._table
        fields, lasting = self._fields, _among(self._before, self._free) | given
        if used := _columns_in({k: v for k, v in self._present.items() if k not in given}):
            names = [name for name in table.columns if fold(name) in used]
            notes.append(f"Read as in the set's earlier files: {listed(names)}.")
        if absent := _columns_in(lasting) - _columns_in(fields):
            roles = [role for role in (*ROLES, *REMARKS) if role in lasting]
            names = [c for role in roles for c in _entries(role, lasting[role]).values()]
            names = [name for name in names if fold(name) in absent]
            notes.append(f"In earlier files, but not in this one: {listed(names)}.")
        if new := self._new_raters():
            notes.append(f"Read as new raters, since they hold the set's labels: {listed(new)}.")
        models = [self._before, given, table.settled]
        for each, earlier in [(fields, self._present), (lasting, self._before)]:
            each["raters"] = [*each.get("raters", []), *new]
            each["map"] = earlier.get("map", {}) | given.get("map", {})
            if "rater_id" in each:
                each["model_raters"] = sorted(
                    {m for of in models for m in of.get("model_raters", [])}
                )
        now, later = (Mapping(**each).settled_by(table) for each in (fields, lasting))
        return Reading(table, now, later, is_recalled=True)

    def _new_raters(self) -> list[str]:
        """Where each person has a column, a new person's ratings must not become metadata."""
        case_set, names = self._case_set, self._table.columns
        if "raters" not in self._case_set.import_mapping or "raters" in self._given:
            return []
        used = _columns_in(self._fields)
        new = [
            at
            for at, name in enumerate(names)
            if fold(name) not in used and not case_set.cases.filter(metadata__has_key=name).exists()
        ]
        rows = islice(self._table.rows(), _SAMPLED_ROWS if new else 0)
        cells = [[row[at][:200] for at in new] for _, row in rows]
        game = case_set.game
        verdicts = game.importing.verdicts(case_set)
        labels = {*verdicts, *map(game.verdict_name, verdicts), *self._fields.get("map", {})}
        columns = [Sample(names[at], [row[n] for row in cells]) for n, at in enumerate(new)]
        return [c.name for c in columns if c.is_mostly(labels) and not c.says(KEY, MODEL, TALLY)]
