"""Compares a file's vote counts with those that are stored, and gives keys by their majority."""

from collections import Counter, defaultdict

from moderation.curation.drafts import StoredCase
from moderation.curation.faults import quoted
from moderation.importing.faults import DIFFERS
from moderation.importing.planning.plan import Plan
from moderation.importing.proposal import CaseCells, CaseEntry, Proposal
from moderation.models import VoteCount
from moot.lib.plurals import counted

_NOTES = {
    "keyed": "The key of {} is the label that has more than half of the votes.",
    "tied": "No label has more than half of the votes in {}, so they give no key there.",
    "outvoted": "Left as stored: the key of {}, which is not the majority of the votes.",
}


class VotePlanner:
    def __init__(self, plan: Plan, proposal: Proposal) -> None:
        self._plan, self._proposal = plan, proposal
        self._stored: dict[int, dict[str, int]] = {}
        self._noted: Counter[str] = Counter()
        self._is_correcting = False

    def load(self, entries: list[CaseEntry], known: dict[str, StoredCase]) -> None:
        """Call it on each batch, before `plan`."""
        self._stored = defaultdict(dict)
        pks = [known[entry.id].pk for entry in entries if entry.votes and entry.id in known]
        rows = VoteCount.objects.filter(case__in=pks).values_list("case", "verdict", "count")
        for case, verdict, count in rows:
            self._stored[case][verdict] = count

    def plan(self, entry: CaseEntry, before: StoredCase | None) -> dict[str, int] | None:
        """The case's counts, if they are to be written. It may give the entry an answer."""
        if not entry.votes:
            return None
        plan, stored = self._plan, self._stored[before.pk] if before else {}
        merged = entry.votes if self._proposal.is_whole_set else stored | entry.votes
        votes = {verdict: count for verdict, count in merged.items() if count}
        outcome = "unchanged" if votes == stored else "corrected" if stored else "added"
        self._is_correcting |= outcome == "corrected"
        if outcome == "corrected" and not plan.target.may_replace:
            self._refuse(entry, stored)
        plan.counts["ratings"][outcome] += sum(entry.votes.values())
        plan.votes += sum(entry.votes.values())
        if self._proposal.layout.votes_give_keys and isinstance(entry.content, CaseCells):
            key = before.draft.answer if before else ""
            majority = _majority(votes)
            # A key that did not come from the votes is somebody's ruling, which they cannot undo.
            if key and not (majority and key in {majority, _majority(stored)}):
                self._noted["outvoted"] += 1
            elif votes:
                entry.content.answer = majority
                self._noted["keyed" if majority else "tied"] += 1
        return None if outcome == "unchanged" else votes

    def finish(self) -> None:
        if self._is_correcting:
            self._plan.require_set_editor("correct an existing set's ratings")
        for name, note in _NOTES.items():
            if self._noted[name]:
                self._plan.notes.append(note.format(counted(self._noted[name], "case")))

    def _refuse(self, entry: CaseEntry, stored: dict[str, int]) -> None:
        faults, name = self._proposal.faults, quoted(entry.id)
        if not entry.row:
            faults.add_at(f"Case {name}", DIFFERS)
            return
        counts = ", ".join(f"{n:,} for {quoted(verdict)}" for verdict, n in sorted(stored.items()))
        cause = f"The case {name} already has other votes: {counts}. Replace them (--update)."
        faults.add(entry.row, "", cause)


def _majority(votes: dict[str, int]) -> str:
    return next((each for each, count in votes.items() if 2 * count > sum(votes.values())), "")
