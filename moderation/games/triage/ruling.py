"""A ruling on one message, whose key has a category and a severity."""

from dataclasses import replace
from typing import Any

from django import forms

from moderation.curation.drafts import CaseDraft, MessageKey
from moderation.games.parts.ruling import Rulings
from moderation.games.triage.case_form import choices, key_faults
from moderation.games.triage.key import DETAILS, QueueKey
from moderation.models import Case


class TriageRulings(Rulings):
    def fields(self, case: Case, position: int) -> dict[str, forms.Field]:
        """An imported message has no source, and its key may be only a decision."""
        assert case.revision
        imported = "source" not in case.revision.posts[position]["metadata"]
        if imported and not any(map(self.current(case, position).get, DETAILS)):
            return {}
        blank = [("", "Not given")] if imported else []
        return {
            name: forms.ChoiceField(choices=blank + choices(values), required=not imported)
            for name, values in DETAILS.items()
        }

    def current(self, case: Case, position: int) -> dict[str, Any]:
        assert case.revision
        key = QueueKey.parse(case.revision.answer_key)
        message = key.messages[position] if key else MessageKey("")
        return {"verdict": message.decision} | {name: getattr(message, name) for name in DETAILS}

    def corrected(
        self, case: Case, draft: CaseDraft, position: int, data: dict[str, Any]
    ) -> CaseDraft:
        posts = list(draft.posts)
        post, old = posts[position], posts[position].answer_key or MessageKey("")
        new = {"decision": data["verdict"], **{k: data.get(k, "") for k in DETAILS}}
        if replace(old, **new) == old:
            return draft
        # With another decision, it is no longer one of its look-alikes.
        group = old.group if old.decision == new["decision"] else ""
        key = MessageKey(**new, group=group, explanation=data["reason"])
        for name, cause in key_faults(key, is_imported="source" not in post.metadata):
            raise forms.ValidationError(f"{name.capitalize()}: {cause}")
        posts[position] = replace(post, answer_key=key)
        return replace(draft, posts=posts)
