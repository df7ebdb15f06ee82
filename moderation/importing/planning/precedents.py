"""Turns the rows of a table into precedents, and holds them against those that are stored."""

import re
from dataclasses import replace

from django.core.exceptions import ValidationError

from moderation.curation.drafts import CaseDraft, PostDraft
from moderation.importing.faults import Faults, listed, quoted
from moderation.importing.mapping import Mapping
from moderation.importing.mapping.columns import Columns
from moderation.importing.mapping.entries import Cells
from moderation.importing.mapping.grouping import Groups
from moderation.importing.planning.plan import Plan
from moderation.importing.planning.samples import Samples
from moot.lib.tables.table import Row
from precedents.drafts import PrecedentDraft, read_precedents

_LONGEST_TAG = 60


def stored_among(plan: Plan, keys: list[str]) -> dict[str, PrecedentDraft]:
    if not plan.case_set.policy_id:
        return {}
    return read_precedents(plan.case_set.policy.precedents.filter(key__in=keys).order_by())


class PrecedentRows:
    def __init__(
        self, plan: Plan, mapping: Mapping, columns: Columns, cells: Cells, faults: Faults
    ) -> None:
        self._plan, self._mapping, self._columns = plan, mapping, columns
        self._cells, self._faults = cells, faults
        self._samples = Samples(plan)
        if not mapping.clause and len(plan.policy.clauses) > 1:
            keys = listed(clause.key for clause in plan.policy.clauses)
            raise ValidationError(
                f"A precedent cites a clause. Say which column (--clause) holds one of {keys}."
            )

    def plan(self, groups: Groups) -> None:
        plan, done = self._plan, 0
        for batch in groups.batches():
            known = stored_among(plan, [key for key, _ in batch])
            drafts = [self._read(key, rows, known.get(key)) for key, rows in batch]
            plan.precedents.add([draft for draft in drafts if draft])
            done += sum(len(rows) for _, rows in batch)
            plan.on_progress("Checking", done, groups.counts["rows"])
        self._faults.raise_any()
        if plan.precedents.count and plan.case_set.policy_id:
            plan.needs_curator("change the precedents of an existing policy")
        plan.report.samples = self._samples.earliest()
        if unused := [self._columns.names[at] for at in self._columns.others]:
            plan.note(f"Left out, since a precedent has no metadata: {listed(unused)}.")

    def _read(
        self, key: str, rows: list[Row], before: PrecedentDraft | None
    ) -> PrecedentDraft | None:
        """None if there is nothing to write."""
        number, counts = rows[0][0], self._plan.report.precedents
        if (values := self._cells.read(rows)) is None:
            return None
        if len(self._plan.policy.clauses) == 1:
            values.setdefault("clause", self._plan.policy.clauses[0].key)
        tags = sorted({tag.strip() for tag in re.split("[,;，、]", values.get("tags", ""))} - {""})
        faults = {
            role: "It is empty." for role in ("text", "answer", "clause") if role not in values
        }
        if not re.fullmatch(r"[-a-zA-Z0-9_]{1,50}", key):
            faults["id"] = "A precedent's id is up to 50 letters, digits, hyphens and underscores."
        if any(len(tag) > _LONGEST_TAG for tag in tags):
            faults["tags"] = (
                f"A tag has at most {_LONGEST_TAG} characters. Put commas between them."
            )
        for role, cause in faults.items():
            self._faults.add(number, self._columns.name_of(role), cause)
        if faults:
            return None

        base = before or PrecedentDraft(key, "", "", "")
        reasons = [cells[at] for _, cells in rows for at in self._columns.reasons.values()]
        draft = replace(
            base,
            content=values["text"],
            decision=values["answer"],
            clause=values["clause"],
            reason=next(filter(None, reasons), base.reason),
            sensitive=values.get("sensitive", base.sensitive),
            tags=tuple(tags) or base.tags,
            labelled_by=self._mapping.labelled_by or base.labelled_by,
        )
        shown = {"clause": draft.clause, "reason": draft.reason, "tags": ", ".join(draft.tags)}
        sample = CaseDraft(key, [PostDraft(draft.content)], verdict=draft.decision, metadata=shown)
        self._samples.offer(number, sample, [])
        if draft == before:
            counts.unchanged += 1
            return None
        if before and not self._mapping.update:
            name = next(name for name in vars(draft) if vars(draft)[name] != vars(before)[name])
            cause = f"The precedent {quoted(key)} is already there, and differs in its {name}."
            self._faults.add(number, "", f"{cause} Give it another id, or replace it (--update).")
        counts.changed += bool(before)
        counts.added += not before
        return draft
