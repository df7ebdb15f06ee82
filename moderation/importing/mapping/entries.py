"""The second pass over a table: reads the rows of each id as one case or one precedent."""

import json
import re
from collections.abc import Iterable, Iterator

from django.core.exceptions import ValidationError

from moderation.curation.faults import quoted
from moderation.importing.faults import listed
from moderation.importing.mapping.grouping import Group
from moderation.importing.mapping.labels import Reader
from moderation.importing.mapping.ratings import RatingReader
from moderation.importing.mapping.scores import Scores
from moderation.importing.mapping.survey import Survey
from moderation.importing.mapping.target import SLUG
from moderation.importing.mapping.votes import VoteReader
from moderation.importing.progress import OnProgress, tracked
from moderation.importing.proposal import CaseCells, CaseEntry, Layout, PrecedentEntry
from moderation.models import Difficulty
from moderation.threads import as_context
from moot.lib.plurals import counted
from moot.lib.spool import batches
from moot.lib.tables.table import Row, size_of
from players.models import Sensitivity
from precedents.drafts import PolicyDraft

_LONGEST_TAG = 60


class Entries:
    def __init__(
        self,
        survey: Survey,
        labels: Reader,
        scores: Scores,
        policy: PolicyDraft,
        on_progress: OnProgress,
    ) -> None:
        self._survey, self._labels, self._on_progress = survey, labels, on_progress
        self._columns = columns = survey.columns
        self._clauses = [clause.key for clause in policy.clauses]
        names = [(c.title, c.key) for c in policy.clauses] + [(key, key) for key in self._clauses]
        advice = "Give a clause's key or title; a policy's headings are its clauses (--policy)."
        readers = {
            "answer": labels,
            "clause": Reader(names, advice),
            "difficulty": _one_of(Difficulty.choices),
            "sensitive": _one_of(Sensitivity.choices),
        }
        self._roles = [(r, at, readers.get(r)) for r, at in columns.single.items() if r != "id"]
        if columns.context is not None:
            self._roles.append(("thread", columns.context, None))
        self._merged = 0
        self._varying = survey.varying_columns()
        self._metadata = [at for at in columns.others if at not in self._varying]
        self._ratings = RatingReader(survey, labels, scores, self._varying)
        self._votes, self._scores = VoteReader(survey, labels), scores
        self.layout = Layout(
            column_of={role: columns.names[at] for role, at in columns.single.items()}
            | {role: columns.names[at] for role, at, _ in self._roles},
            metadata=[] if columns.of_precedents else [columns.names[n] for n in self._metadata],
            shown=[columns.names[at] for at in columns.shown],
            never_shown=columns.never_shown,
            raters=self._ratings.raters,
            has_remarks=bool(columns.reasons or columns.confidences) and not columns.of_precedents,
            has_real_decisions=columns.has_real_decisions,
            read_label=labels,
            answers=labels.answers,
            votes_give_keys=bool(columns.votes) and "answer" not in columns.single,
        )

    def cases(self) -> Iterator[list[CaseEntry]]:
        for groups in self._batches():
            yield [entry for key, rows in groups if (entry := self._case(key, rows))]

    def precedents(self, labelled_by: str | None) -> Iterator[list[PrecedentEntry]]:
        if "clause" not in self._columns.single and len(self._clauses) > 1:
            raise ValidationError(
                "A precedent cites a clause. Say which column (--clause) holds one of "
                f"{listed(self._clauses)}."
            )
        for groups in self._batches():
            entries = (self._precedent(key, rows, labelled_by) for key, rows in groups)
            yield list(filter(None, entries))

    def notes(self) -> Iterator[str]:
        names = self._columns.names
        if self._columns.of_precedents:
            if unused := listed(names[at] for at in self._metadata):
                yield f"Left out, since a precedent has no metadata: {unused}."
            return
        if varying := listed(names[at] for at in self._varying):
            yield f"Kept with each rating, since they vary within a case: {varying}."
        if duplicates := self._survey.groups.duplicates:
            rows = counted(duplicates, "row")
            yield f"Kept as separate cases: {rows} with the same text as an earlier one."
        if self._merged and self._columns.rater_id is None:
            rows = counted(self._merged, "row")
            yield f"Merged: {rows} with the same id and text as an earlier one."

    def _batches(self) -> Iterator[list[Group]]:
        groups = self._survey.groups
        return tracked(
            batches(groups, lambda group: sum(map(size_of, group[1]))),
            self._on_progress,
            "Checking",
            groups.rows,
            count=lambda batch: sum(len(rows) for _, rows in batch),
        )

    def _case(self, key: str, rows: list[Row]) -> CaseEntry | None:
        self._labels.gather(rows)
        self._scores.check(rows)
        values, ratings, votes = (
            self._values(rows),
            self._ratings.read(rows),
            self._votes.read(rows),
        )
        if values is None:
            return None
        self._merged += len(rows) - 1
        names, metadata = self._columns.names, dict[str, str]()
        for _, cells in reversed(rows):
            metadata |= {names[at]: cells[at] for at in self._metadata if cells[at]}
        return CaseEntry(key, rows[0][0], CaseCells(metadata, **values), ratings, votes)

    def _precedent(
        self, key: str, rows: list[Row], labelled_by: str | None
    ) -> PrecedentEntry | None:
        self._labels.gather(rows)
        if (values := self._values(rows)) is None:
            return None
        if len(self._clauses) == 1:
            values.setdefault("clause", self._clauses[0])
        tags = sorted({tag.strip() for tag in re.split("[,;，、]", values.get("tags", ""))} - {""})
        faults = {r: "It is empty." for r in ("text", "answer", "clause") if r not in values}
        if not SLUG.fullmatch(key):
            faults["id"] = "A precedent's id is up to 50 letters, digits, hyphens and underscores."
        if any(len(tag) > _LONGEST_TAG for tag in tags):
            faults["tags"] = (
                f"A tag has at most {_LONGEST_TAG} characters. Put commas between them."
            )
        for role, cause in faults.items():
            self._survey.faults.add(rows[0][0], self.layout.column_of.get(role, ""), cause)
        if faults:
            return None
        reasons = [cells[at] for _, cells in rows for at in self._columns.reasons.values()]
        fields = {
            "id": key,
            "content": values["text"],
            "context": as_context(json.loads(values.get("thread", "[]"))),
            "decision": values["answer"],
            "clause": values["clause"],
            "reason": next(filter(None, reasons), ""),
            "sensitive": values.get("sensitive"),
            "tags": tuple(tags),
            "labelled_by": labelled_by,
        }
        return PrecedentEntry(key, rows[0][0], {name: v for name, v in fields.items() if v})

    def _values(self, rows: list[Row]) -> dict[str, str] | None:
        """The value for each role that has one, or None after a fault."""
        values: dict[str, str] = {}
        is_valid, is_missing = True, self._survey.missing
        for role, at, reader in self._roles:
            first = 0
            for number, cells in rows:
                cell = cells[at]
                if not cell or (role != "text" and is_missing(cell, reader)):
                    continue
                value = reader(cell) if reader else cell
                if reader and not value:
                    cause = reader.refusal(cell)
                elif value == values.setdefault(role, value):
                    first = first or number
                    continue
                else:
                    same = "id" if self._columns.has_ids else "text"
                    earlier = f"Row {first} has the same {same}, but {quoted(values[role])} here."
                    cause = f"{quoted(cell)} differs. {earlier}"
                self._survey.faults.add(number, self._columns.names[at], cause)
                is_valid = False
                break
        return values if is_valid else None


def _one_of(choices: Iterable[tuple[str, object]]) -> Reader:
    names = [(str(name), value) for value, label in choices for name in (label, value)]
    return Reader(names, "Correct it, or empty the cell.")
