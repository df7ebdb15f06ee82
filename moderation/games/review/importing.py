"""A row of a table is a reported post."""

from collections.abc import Hashable

from moderation.curation.drafts import CaseDraft
from moderation.games.parts.importing import Importing
from moderation.games.review.curation import IMPORTED_METADATA


class ReviewImporting(Importing):
    post_metadata = IMPORTED_METADATA

    def unimportable_kind(self, draft: CaseDraft) -> str:
        return "an appeal" if draft.posts[0].metadata.get("is_appeal") else ""

    def graded_on(self, draft: CaseDraft, reason: str) -> Hashable:
        return super().graded_on(draft, reason), reason
