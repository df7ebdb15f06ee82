"""A review case's post is a report or an appeal, with the signals that came with it."""

from typing import Any

from django.core.exceptions import ValidationError

from moderation.curation.drafts import PostDraft
from moderation.curation.faults import quoted
from moderation.curation.starter import pk_in
from moderation.games.parts.curation import Curation
from moderation.games.review.admin import ReviewCaseAdmin
from moderation.games.review.post_form import NOTES, PostForm
from moderation.models import Case, CaseSet

IMPORTED_METADATA = {"is_appeal": False, "content_type": "text_post"}


class ReviewCuration(Curation):
    model, admin, notes = Case, ReviewCaseAdmin, NOTES
    context_notes = (*NOTES, "appeal_text")

    def check_metadata(self, post: PostDraft, rest: dict[str, Any]) -> None:
        """Unless the post came from a table, it must be exactly what the form would store."""
        if rest == IMPORTED_METADATA:
            return
        metadata = {k: v for k, v in post.metadata.items() if k not in ("fields", "thread")}
        own = {"text": post.text, "similar_post_count": post.similar_post_count}
        form = PostForm({name: str(value) for name, value in (metadata | own).items()})
        for name, causes in form.errors.items():
            raise ValidationError(f"Its {name}: {causes[0]}")
        stored = form.as_post().metadata
        for name in sorted(stored.keys() | metadata.keys()):
            if stored.get(name) != metadata.get(name):
                cause = "is missing, unknown or of the wrong kind"
                raise ValidationError(f"Its {quoted(name)} {cause}.")

    def as_dealt(self, post: PostDraft) -> dict[str, Any]:
        dealt = super().as_dealt(post)
        return dealt | {"metadata": post.metadata | {"has_media": True}} if post.image else dealt

    def add_starter_case(self, case_set: CaseSet, entry: dict[str, Any]) -> None:
        precedents = case_set.policy.precedents
        deciding, *others = [pk_in(precedents, key) for key in entry.pop("precedents")]
        entry |= entry.pop("metadata")
        entry |= {"deciding_precedent": deciding, "other_precedents": others}
        super().add_starter_case(case_set, entry)
