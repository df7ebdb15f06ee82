"""Compares a file's cases with those that are stored, and works out what each becomes."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from moderation.curation.drafts import CaseDraft, PostDraft, read_cases
from moderation.curation.faults import quoted
from moderation.importing.faults import DIFFERS
from moderation.importing.planning.plan import Example, Plan, PlannedCase
from moderation.importing.planning.ratings import RatingPlanner
from moderation.importing.planning.texts import hashes, stored_texts, take_stored_ids
from moderation.importing.planning.votes import VotePlanner
from moderation.importing.proposal import CaseCells, CaseEntry, Proposal, Rating
from moderation.threads import as_lines
from moot.lib.plurals import counted
from moot.lib.spool import batches

_NOTES = {
    "left": "Left as stored: {} whose metadata or other columns differ. --update changes them.",
    "rekeyed": "Given a key, or another key: {}. Earlier decisions keep the grades they had.",
    "keyless": "Dropped: the clause or explanation of {} with no answer.",
}


class CasePlanner:
    def __init__(self, plan: Plan, proposal: Proposal) -> None:
        self._plan, self._proposal = plan, proposal
        self._layout, self._faults = proposal.layout, proposal.faults
        self._importing = plan.case_set.game.importing
        self._ratings = RatingPlanner(plan, proposal.layout)
        self._votes, self._answers = VotePlanner(plan, proposal), plan.answers
        self._noted: Counter[str] = Counter()
        # The hashes of each text and its thread. Kept only if the set exists.
        self._new_texts: Counter[tuple[int, int]] = Counter()

    def batches(self) -> Iterator[list[PlannedCase]]:
        """Fills the plan, and yields what must be validated: all of a set file's cases, and those
        that a table changes."""
        plan, in_file = self._plan, set[int]()
        lacks_ids = self._layout.has_real_decisions and "id" not in self._layout.column_of
        had_ids = "id" in plan.target.case_set.import_mapping
        ids = stored_texts(plan.case_set) if lacks_ids and had_ids else {}
        for entries in self._proposal.cases:
            take_stored_ids(entries, ids)
            known = {}
            if not plan.target.is_new:
                keys = [entry.id for entry in entries]
                known = read_cases(plan.case_set.cases.filter(key__in=keys).order_by())
            if self._answers.new_labels:
                in_file.update(case.pk for case in known.values())
            self._votes.load(entries, known)
            cases, ratings = [], []
            for entry in entries:
                entry.ratings = self._ratings.without_erased(entry.ratings)
                before = known.get(entry.id)
                votes = self._votes.plan(entry, before)
                if draft := self._draft(entry, before.draft if before else None):
                    cases.append(case := PlannedCase(draft, before, votes=votes))
                    ratings.append(self._with_own_columns(entry, draft))
                    self._count(case, entry)
            self._ratings.attach(cases, ratings)
            plan.cases.add([case for case in cases if case.has_changes])
            yield [case for case in cases if self._proposal.is_whole_set or case.is_written]
        if self._answers.new_labels:
            yield from self._other_keys(but=in_file)

    def _with_own_columns(self, entry: CaseEntry, draft: CaseDraft) -> list[Rating]:
        """A post that is decided again may have come by another queue or in another shift. The case
        keeps what it has, so the decision takes what differs."""
        given = entry.content.metadata if self._layout.has_real_decisions else {}
        if not (own := {k: v for k, v in given.items() if draft.metadata.get(k) != v}):
            return entry.ratings
        return [
            each._replace(
                details=each.details | {"metadata": own | each.details.get("metadata", {})}
            )
            for each in entry.ratings
        ]

    def _other_keys(self, *, but: set[int]) -> Iterator[list[PlannedCase]]:
        """Those that the file does not name must not come to say that a new label is absent."""
        keyed = self._plan.case_set.cases.exclude(verdict="").order_by("pk")
        for pks in batches([pk for pk in keyed.values_list("pk", flat=True) if pk not in but]):
            stored = read_cases(keyed.filter(pk__in=pks)).values()
            cases = [PlannedCase(self._kept(case.draft), case) for case in stored]
            self._plan.cases.add(cases)
            yield cases

    def finish(self) -> None:
        plan = self._plan
        if plan.counts["cases"]["changed"]:
            plan.require_set_editor("change an existing set's cases or give them keys")
        for name, note in _NOTES.items():
            if self._noted[name]:
                plan.notes.append(note.format(counted(self._noted[name], "case")))
        self._ratings.finish()
        self._votes.finish()
        if self._new_texts:
            stored = stored_texts(plan.case_set)
            # Another thread makes another case, but the first import may have left threads out.
            alike = [each for each in self._new_texts if each in stored or (each[0], 0) in stored]
            if count := sum(self._new_texts[each] for each in alike):
                plan.notes.append(
                    f"New cases whose text is already in the set, under another id: {count:,}. If "
                    "they are the same cases, use the id column of the first import."
                )

    def _count(self, case: PlannedCase, entry: CaseEntry) -> None:
        plan, draft = self._plan, case.draft
        outcome = "added" if not case.before else "changed" if case.is_written else "unchanged"
        plan.counts["cases"][outcome] += 1
        if case.before and case.before.draft.for_exams != draft.for_exams:
            plan.require_curator("change whether a case is kept for exams")
        plan.with_key += bool(draft.answer)
        plan.offer_example(Example(entry.row, draft, entry.ratings, entry.votes))
        if not case.before and not plan.target.is_new:
            post = draft.posts[0]
            self._new_texts[hashes(post.text, post.metadata.get("thread"))] += 1

    def _draft(self, entry: CaseEntry, before: CaseDraft | None) -> CaseDraft | None:
        """What the case becomes, or None after a fault."""
        if isinstance(given := entry.content, CaseDraft):
            if before and given != before and not self._plan.target.may_replace:
                self._faults.add_at(f"Case {quoted(entry.id)}", DIFFERS)
                return None
            return given
        if before:
            draft = self._merged(entry, given, self._kept(before))
        elif given.text:
            post = PostDraft("", metadata=dict(self._importing.post_metadata))
            draft = self._filled(CaseDraft(entry.id, [post]), given)
        else:
            if "text" in self._layout.column_of:
                self._fault(entry, "text", "It is empty.")
            else:
                self._fault(entry, "id", f"The set has no case {quoted(entry.id)}.")
            return None
        if not draft.answer and (given.clause or given.explanation):
            self._noted["keyless"] += 1
        return draft

    def _kept(self, draft: CaseDraft) -> CaseDraft:
        verdict = self._answers.kept(draft.verdict)
        return draft if verdict == draft.verdict else replace(draft, verdict=verdict)

    def _merged(self, entry: CaseEntry, cells: CaseCells, before: CaseDraft) -> CaseDraft:
        """Without --update, a table may give a stored case only what its key lacks."""
        draft, name = self._filled(_copy(before), cells), quoted(entry.id)
        differs = draft != before
        if (differs or entry.ratings or entry.votes) and (
            kind := self._importing.unimportable_kind(before)
        ):
            self._faults.add(entry.row, "", f"{name} is {kind}, which a row cannot hold.")
        if differs and not self._plan.target.may_replace:
            self._refuse_conflicts(entry, draft, before)
            offered, draft = draft, _copy(before)
            if not before.answer:
                self._fill_key(draft, cells)
            draft.verdict = offered.verdict
            self._noted["left"] += draft != offered
        self._noted["rekeyed"] += draft.answer != before.answer
        return draft

    def _refuse_conflicts(self, entry: CaseEntry, draft: CaseDraft, before: CaseDraft) -> None:
        old, new = before.posts[0], draft.posts[0]
        is_compatible = not (before.answer and self._answers.conflict(before.answer, draft.answer))
        for role, stored, offered in [
            ("text", old.text, new.text),
            ("thread", *(as_lines(post.metadata.get("thread", [])) for post in (old, new))),
            ("answer", "" if is_compatible else before.answer, draft.answer),
        ]:
            if stored and offered != stored:
                cause = f"The case {quoted(entry.id)} is already there, with {quoted(stored)}."
                advice = "Give it another id, or replace the case (--update)."
                self._fault(entry, role, f"{cause} {advice}")
                break
        for name, _ in before.posts[0].metadata.get("fields", []):
            if name in self._layout.never_shown:
                cause = f"Players see the column {quoted(name)} beside the stored case."
                self._faults.add(entry.row, name, f"{cause} Have it hidden (--update).")

    def _filled(self, draft: CaseDraft, cells: CaseCells) -> CaseDraft:
        post, layout = draft.posts[0], self._layout
        post.text, post.sensitive = cells.text or post.text, cells.sensitive or post.sensitive
        draft.difficulty = cells.difficulty or draft.difficulty
        if cells.thread:
            post.metadata["thread"] = json.loads(cells.thread)
        self._fill_key(draft, cells)
        draft.metadata |= cells.metadata
        if layout.shown or "fields" in post.metadata:
            shown = {name: draft.metadata[name] for name in layout.shown if name in draft.metadata}
            hidden = layout.never_shown.union(layout.metadata) - shown.keys()
            earlier = {n: value for n, value in post.metadata.pop("fields", []) if n not in hidden}
            if fields := earlier | shown:
                post.metadata["fields"] = [[name, value] for name, value in fields.items()]
        return draft

    def _fill_key(self, draft: CaseDraft, cells: CaseCells) -> None:
        answer = cells.answer or draft.answer
        if cells.answer and draft.verdict:
            answer = self._answers.combined(draft.verdict, cells.answer)
            # To fill in an unknown label is not another answer, so the explanation stays.
            if not self._answers.conflict(draft.verdict, cells.answer):
                draft.verdict = answer
        if answer:
            self._importing.fill_key(draft, answer, cells.clause, cells.explanation)

    def _fault(self, entry: CaseEntry, role: str, cause: str) -> None:
        self._faults.add(entry.row, self._layout.column_of.get(role, ""), cause)


def _copy(draft: CaseDraft) -> CaseDraft:
    """Deep enough for what a row can change, and many times quicker than `deepcopy`."""
    first = draft.posts[0]
    post = PostDraft(**vars(first) | {"metadata": dict(first.metadata)})
    changes = {"posts": [post, *draft.posts[1:]], "metadata": dict(draft.metadata)}
    return CaseDraft(**vars(draft) | changes)
