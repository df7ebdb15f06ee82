"""What a set keeps of how its files are read, in `CaseSet.import_mapping`."""

from typing import Any

from moderation.importing.mapping import ROLES, Mapping
from moderation.importing.raters import ErasedRaters, keyed, rater_key
from moderation.models import CaseSet
from moot.lib.tables import Table
from moot.lib.tables.table import fold

REMARKS = ("reasons", "confidences")
# An encoding or a sheet is detected each time, since a wrong one would be misread in silence.
REMEMBERED = {*ROLES, *REMARKS, "model_raters", "map", "no_header", "shape", "allowed"}
# Without one of these, a file's decisions would be lost or misplaced.
NEEDED = ("text", "rater_id", "rating", "decided_at", "group")
_ERASED, _MOST_OFFERED = "erased_columns", 5


def has_real_decisions(fields: dict[str, Any]) -> bool:
    return "decided_at" in fields or "group" in fields


def remembered(
    case_set: CaseSet, mapping: Mapping, table: Table, order: str | None
) -> dict[str, Any]:
    """What the set keeps after this file. One of keys does not displace one of ratings."""
    before: dict[str, Any] = case_set.import_mapping
    fields = {name: value for name, value in mapping.given().items() if name in REMEMBERED}
    if not (mapping.multi_label or case_set.multi_label):
        fields.pop("allowed", None)  # The set has them, and a curator may change them.
    # A file that says how to read it needs no help.
    is_detected = "task" in table.settled or (table.settled and not has_real_decisions(fields))
    if mapping.precedents or is_detected or _fullness(fields) < _fullness(before):
        fields = dict(before)
    fields |= {name: before[name] for name in ("date_order", _ERASED) if name in before}
    if order:
        fields["date_order"] = order
    erased = ErasedRaters(case_set)
    for name in [*fields.get("raters", []), *(whose for whose, _ in _remarks(fields))]:
        if name in erased:
            fields = _without(fields, name)
    return fields


def forget(case_set: CaseSet, name: str) -> None:
    """Take out the name of a rater who is being erased."""
    stored = CaseSet.objects.filter(pk=case_set.pk)
    before = stored.select_for_update().values_list("import_mapping", flat=True).get()
    stored.update(import_mapping=_without(before, name))


def erased_columns(case_set: CaseSet, names: list[str]) -> list[str]:
    """Later files may still have an erased rater's columns, which must not become metadata."""
    erased = case_set.import_mapping.get(_ERASED, [])
    return [name for name in names if erased and keyed(fold(name)) in erased]


def sets_that_fit(columns: list[str]) -> list[CaseSet]:
    """A few sets of real decisions that a file with these columns may be next in."""
    names, found = set(map(fold, columns)), []
    for case_set in CaseSet.objects.filter(retired=False).order_by("-pk"):
        fields = case_set.import_mapping
        mapping = Mapping(set="", **{role: fields[role] for role in NEEDED if role in fields})
        needed = {fold(column) for role in NEEDED for column in mapping.columns(role)}
        if has_real_decisions(fields) and needed <= names:
            found.append(case_set)
    return found[:_MOST_OFFERED]


def _fullness(fields: dict[str, Any]) -> tuple[bool, ...]:
    return "raters" in fields or "rater_id" in fields, has_real_decisions(fields), "text" in fields


def _remarks(fields: dict[str, Any]) -> list[tuple[str, str]]:
    """Each entry that names its rater, with that name."""
    entries = [entry for role in REMARKS for entry in fields.get(role, [])]
    return [(entry.partition("=")[0].strip(), entry) for entry in entries if "=" in entry]


def _without(fields: dict[str, Any], name: str) -> dict[str, Any]:
    raters = fields.get("raters", [])
    own = [column for column in raters if fold(rater_key(column)) == fold(rater_key(name))]
    remarks = [entry for whose, entry in _remarks(fields) if rater_key(whose) == rater_key(name)]
    if own and own == raters and "rater_id" not in fields:  # A lone rater's need not name them.
        remarks += [entry for role in REMARKS for entry in fields.get(role, []) if "=" not in entry]
    if not own and not remarks:
        return fields
    columns = own + [entry.split("=", 1)[-1] for entry in remarks]
    erased = {*fields.get(_ERASED, []), *(keyed(fold(column)) for column in columns)}
    kept = {
        role: [each for each in fields[role] if each not in own + remarks]
        for role in ("raters", *REMARKS)
        if role in fields
    }
    return fields | kept | {_ERASED: sorted(erased)}
