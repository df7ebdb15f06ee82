"""Reads what the rows of one case or precedent say about it."""

from collections.abc import Iterable

from moderation.importing.faults import Faults, quoted
from moderation.importing.mapping import policies
from moderation.importing.mapping.columns import Columns
from moderation.importing.mapping.labels import Reader
from moderation.importing.mapping.missing import Missing
from moderation.models import Difficulty
from moderation.rules.label import folded
from moot.lib.tables.table import Row
from players.models import Sensitivity
from precedents.drafts import PolicyDraft


class Cells:
    def __init__(
        self,
        columns: Columns,
        policy: PolicyDraft,
        labels: Reader,
        faults: Faults,
        missing: Missing,
    ) -> None:
        self._columns, self._faults, self._is_missing = columns, faults, missing
        self._roles = {role: at for role, at in columns.single.items() if role != "id"}
        clauses = [clause.key for clause in policy.clauses]
        advice = "Give a clause's key or title; a policy's headings are its clauses (--policy)."
        self._readers = {
            "answer": labels,
            "clause": Reader(clauses, policies.clause_keys(policy), advice),
            "difficulty": _one_of(Difficulty.choices),
            "sensitive": _one_of(Sensitivity.choices),
        }

    def read(self, rows: list[Row]) -> dict[str, str] | None:
        """The value for each role that has one, or None after a fault."""
        values: dict[str, str] = {}
        faults = []
        for role, at in self._roles.items():
            reader, first = self._readers.get(role), 0
            for number, cells in rows:
                cell = cells[at]
                if not cell or (role != "text" and self._is_missing(cell, reader)):
                    continue
                value = reader(cell) if reader else cell
                if reader and not value:
                    faults.append((number, at, reader.refusal(cell)))
                    break
                if role not in values:
                    values[role], first = value, number
                elif value != values[role]:
                    same = "id" if "id" in self._columns.single else "text"
                    cause = f"Row {first} has the same {same}, but {quoted(values[role])} here."
                    faults.append((number, at, f"{quoted(cell)} differs. {cause}"))
                    break
        for number, at, cause in faults:
            self._faults.add(number, self._columns.names[at], cause)
        return None if faults else values


def _one_of(choices: Iterable[tuple[str, object]]) -> Reader:
    names = {folded(str(name)): value for value, label in choices for name in (label, value)}
    return Reader(list(dict.fromkeys(names.values())), names, "Correct it, or empty the cell.")
