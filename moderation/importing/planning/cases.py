"""Turns the rows of a table into cases, and holds them against those that are stored."""

from collections import Counter

from django.core.exceptions import ValidationError

from moderation.curation.drafts import CaseDraft, MessageKey, PostDraft, StoredCase, read_cases
from moderation.importing.faults import Faults, listed, quoted
from moderation.importing.mapping.columns import Columns
from moderation.importing.mapping.entries import Cells
from moderation.importing.mapping.grouping import Groups
from moderation.importing.planning.plan import Plan, PlannedCase, Rating
from moderation.importing.planning.ratings import Ratings
from moderation.importing.planning.samples import Samples
from moderation.models import CaseSet
from moot.lib.plurals import counted
from moot.lib.tables.table import Row

_REPORT = {"is_appeal": False, "content_type": "text_post"}
_UPDATE = "Give it another id, or replace the case (--update)."
_NOTES = {
    "twins": "Kept as separate cases: {} with the same text as an earlier one.",
    "merged": "Merged: {} with the same id and text as an earlier one.",
    "left": "Left as stored: {} whose metadata or other columns differ. --update changes them.",
    "rekeyed": "Given a key, or another key: {}. Earlier decisions keep the grades they had.",
    "keyless": "Dropped: the clause or explanation of {} with no answer.",
}


class CaseRows:
    def __init__(
        self, plan: Plan, columns: Columns, cells: Cells, ratings: Ratings, faults: Faults
    ) -> None:
        self._plan, self._columns, self._cells = plan, columns, cells
        self._ratings, self._faults = ratings, faults
        self._task = plan.case_set.task
        self._others = columns.others
        self._counts: Counter[str] = Counter()
        self._samples = Samples(plan)

    def plan(self, groups: Groups, *, update: bool) -> None:
        plan = self._plan
        self._sort_columns(groups)
        done = 0
        for batch in groups.batches():
            known = {}
            if not plan.is_new:
                keys = [key for key, _ in batch]
                known = read_cases(plan.case_set.cases.filter(key__in=keys).order_by())
            read = [self._read(key, rows, known.get(key), update) for key, rows in batch]
            cases = [case for case in read if case]
            self._ratings.attach(cases)
            plan.cases.add([case for case, _ in cases if case.ratings or case.is_written])
            done += sum(len(rows) for _, rows in batch)
            plan.on_progress("Checking", done, groups.counts["rows"])
        self._faults.raise_any()
        self._counts["twins"] = groups.counts["twins"]
        self._finish()

    def _sort_columns(self, groups: Groups) -> None:
        """With one rating a row, a column that varies within any case belongs to the ratings."""
        columns, steady = self._columns, list(self._others)
        if columns.rating is not None and steady:
            for _, rows in groups:
                steady = [at for at in steady if len({c[at] for _, c in rows} - {""}) < 2]
                if not steady:
                    break
        varying = [at for at in self._others if at not in steady]
        if shown := [columns.names[at] for at in varying if at in columns.shown]:
            raise ValidationError(
                f"{quoted(shown[0])} cannot be shown to players: it varies within a case, so it "
                "belongs to the ratings."
            )
        if varying:
            names = listed(columns.names[at] for at in varying)
            self._plan.note(f"Kept with each rating, since they vary within a case: {names}.")
        self._others, self._ratings.varying = steady, varying

    def _read(
        self, key: str, rows: list[Row], before: StoredCase | None, update: bool
    ) -> tuple[PlannedCase, list[Rating]] | None:
        number, values, ratings = rows[0][0], self._cells.read(rows), self._ratings.read(rows)
        if values is None:
            return None
        if not before and "text" not in values:
            role = "text" if "text" in self._columns.single else "id"
            cause = "It is empty." if role == "text" else f"The set has no case {quoted(key)}."
            self._faults.add(number, self._columns.name_of(role), cause)
            return None
        if before:
            draft = self._settle(number, before.draft, values, rows, bool(ratings), update)
        else:
            shown = dict(_REPORT) if self._task == CaseSet.Task.REVIEW else {}
            draft = CaseDraft(key, [PostDraft("", metadata=shown)])
            self._fill(draft, values, rows)
        outcome = "added" if not before else "unchanged" if draft == before.draft else "changed"
        self._counts[outcome] += 1
        self._counts["with_key"] += bool(draft.answer)
        if self._columns.rating is None:
            self._counts["merged"] += len(rows) - 1
        if not draft.answer and ("clause" in values or "explanation" in values):
            self._counts["keyless"] += 1
        self._samples.offer(number, draft, ratings)
        return PlannedCase(draft, before), ratings

    def _settle(
        self,
        number: int,
        before: CaseDraft,
        values: dict[str, str],
        rows: list[Row],
        rated: bool,
        update: bool,
    ) -> CaseDraft:
        """What a stored case becomes."""
        draft = _copy(before)
        self._fill(draft, values, rows)
        if (rated or draft != before) and (kind := self._beyond_a_row(before)):
            self._faults.add(number, "", f"{quoted(before.id)} is {kind}, which a row cannot hold.")
        if draft == before:
            return draft
        if not update:
            if draft.posts[0].text != before.posts[0].text:
                self._conflict(number, "text", before.id, before.posts[0].text)
            elif before.answer and draft.answer != before.answer:
                self._conflict(number, "answer", before.id, before.answer)
            for name, _ in before.posts[0].metadata.get("fields", []):
                if name in self._columns.never_shown:
                    cause = f"Players see the column {quoted(name)} beside the stored case."
                    self._faults.add(number, name, f"{cause} Have it hidden (--update).")
            offered, draft = draft, _copy(before)
            if not before.answer:
                self._fill_key(draft, values)
            self._counts["left"] += draft != offered
        self._counts["rekeyed"] += draft.answer != before.answer
        return draft

    def _fill(self, draft: CaseDraft, values: dict[str, str], rows: list[Row]) -> None:
        """An empty cell is missing, so it leaves what is there."""
        post, names = draft.posts[0], self._columns.names
        post.text = values.get("text", post.text)
        post.sensitive = values.get("sensitive", post.sensitive)
        draft.difficulty = values.get("difficulty", draft.difficulty)
        self._fill_key(draft, values)
        for _, cells in reversed(rows):
            draft.metadata |= {names[at]: cells[at] for at in self._others if cells[at]}
        if self._others or "fields" in post.metadata:
            hidden = self._columns.never_shown | {names[at] for at in self._others}
            shown = [names[at] for at in self._columns.shown if names[at] in draft.metadata]
            earlier = post.metadata.pop("fields", [])
            fields = {name: value for name, value in earlier if name in shown or name not in hidden}
            if fields := fields | {name: draft.metadata[name] for name in shown}:
                post.metadata["fields"] = [[name, value] for name, value in fields.items()]

    def _fill_key(self, draft: CaseDraft, values: dict[str, str]) -> None:
        if not (answer := values.get("answer", draft.answer)):
            return
        if self._task == CaseSet.Task.TRIAGE:
            key = draft.posts[0].answer_key
            if not key or key.decision != answer:
                key = draft.posts[0].answer_key = MessageKey(answer)
            key.explanation = values.get("explanation", key.explanation)
            return
        if draft.verdict not in ("", answer):  # These argued for the other answer.
            draft.clause = draft.explanation = draft.deciding_precedent = ""
        draft.verdict = answer
        draft.clause = values.get("clause", draft.clause)
        draft.explanation = values.get("explanation", draft.explanation)

    def _beyond_a_row(self, draft: CaseDraft) -> str:
        if self._task == CaseSet.Task.TRIAGE and draft.difficulty != "easy":
            return f"a {draft.difficulty} triage case"
        return "an appeal" if draft.posts[0].metadata.get("is_appeal") else ""

    def _conflict(self, number: int, role: str, key: str, value: str) -> None:
        cause = f"The case {quoted(key)} is already there, with {quoted(value)}. {_UPDATE}"
        self._faults.add(number, self._columns.name_of(role), cause)

    def _finish(self) -> None:
        plan, counts, names = self._plan, self._counts, self._columns.names
        report = plan.report
        if counts["changed"]:
            plan.needs_curator("change an existing set's cases or give them keys")
        report.cases.added, report.cases.changed = counts["added"], counts["changed"]
        report.cases.unchanged, report.with_key = counts["unchanged"], counts["with_key"]
        report.shown = [names[at] for at in self._columns.shown]
        report.hidden = [names[at] for at in self._others if at not in self._columns.shown]
        report.samples = self._samples.earliest()
        for name, note in _NOTES.items():
            if counts[name]:
                noun = "row" if name in {"twins", "merged"} else "case"
                plan.note(note.format(counted(counts[name], noun)))
        self._ratings.finish()


def _copy(draft: CaseDraft) -> CaseDraft:
    """Deep enough for what a row can change, and many times quicker than `deepcopy`."""
    first = draft.posts[0]
    key = first.answer_key and MessageKey(**vars(first.answer_key))
    post = PostDraft(**vars(first) | {"metadata": dict(first.metadata), "answer_key": key})
    changes = {"posts": [post, *draft.posts[1:]], "metadata": dict(draft.metadata)}
    return CaseDraft(**vars(draft) | changes)
