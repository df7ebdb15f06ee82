"""How a task's cases and ratings are read from the rows of a table."""

from collections.abc import Hashable, Mapping
from typing import Any, ClassVar

from moderation.curation.drafts import CaseDraft
from moderation.models import CaseSet


class Importing:
    # What the import page calls the verdicts, after the task's name.
    verdicts_are: ClassVar[str] = "verdicts"
    # What a new case's post has before any column is shown beside it.
    post_metadata: ClassVar[Mapping[str, Any]] = {}
    # The fields of a mapping that do not apply, each with the rest of the sentence that says so.
    refused_columns: ClassVar[Mapping[str, str]] = {}

    def verdicts(self, case_set: CaseSet) -> list[str]:
        """The verdicts that a row's answer or rating may be."""
        return case_set.game.verdicts_for(case_set, self.post_metadata)

    def fill_key(self, draft: CaseDraft, answer: str, clause: str, explanation: str) -> None:
        """An empty clause or explanation leaves what is there, unless the answer changes."""
        if draft.verdict not in ("", answer):
            draft.clause = draft.explanation = draft.deciding_precedent = ""
        draft.verdict = answer
        draft.clause, draft.explanation = clause or draft.clause, explanation or draft.explanation

    def unimportable_kind(self, draft: CaseDraft) -> str:
        """What this stored case is, such as "an appeal", if a row can neither edit nor rate it."""
        return ""

    def graded_on(self, draft: CaseDraft, reason: str) -> Hashable:
        """All but the verdict that a rating's grade depends on. Equal ratings are graded once."""
        return draft.verdict, draft.clause, draft.deciding_precedent
