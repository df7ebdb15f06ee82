"""A row of a table is an easy case: one message, whose key needs only a decision."""

from collections.abc import Hashable
from dataclasses import replace

from moderation.curation.drafts import CaseDraft, MessageKey
from moderation.games.parts.importing import Importing


class TriageImporting(Importing):
    verdicts_are = "decisions"
    refused_columns = dict.fromkeys(
        ["difficulty", "clause"], "does not apply to triage, which is imported as easy"
    )

    def fill_key(self, draft: CaseDraft, answer: str, clause: str, explanation: str) -> None:
        post = draft.posts[0]
        key = post.answer_key if post.answer_key and draft.answer == answer else MessageKey(answer)
        post.answer_key = replace(key, explanation=explanation or key.explanation)

    def unimportable_kind(self, draft: CaseDraft) -> str:
        return "" if draft.difficulty == "easy" else f"a {draft.difficulty} triage case"

    def graded_on(self, draft: CaseDraft, reason: str) -> Hashable:
        key = draft.posts[0].answer_key
        return key and (key.decision, key.category)
