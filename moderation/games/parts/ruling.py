"""What a lead's ruling on one post's key needs from a task."""

from dataclasses import replace
from typing import Any

from django import forms

from moderation.curation.drafts import CaseDraft
from moderation.models import Case
from precedents.curation import check_citable
from precedents.models import Precedent


class Rulings:
    """The defaults suit a key of one verdict and one clause."""

    def verdict_field(self, case: Case, position: int) -> forms.Field:
        """A page includes its `template_name`, with it as `field`."""
        assert case.revision
        game = case.case_set.game
        offered = game.verdicts_for(case.case_set, case.revision.posts[position]["metadata"])
        return forms.ChoiceField(
            label="The answer",
            choices=[(each, game.verdict_name(each)) for each in offered],
            widget=forms.RadioSelect,
            template_name="parts/choices.html",  # type: ignore[call-arg]
        )

    def fields(self, case: Case, position: int) -> dict[str, forms.Field]:
        """Those of the key, besides its verdict."""
        policy = case.case_set.policy.current
        titles = {"": "None", **(policy.titles if policy else {})}
        if cited := self.current(case, position)["clause"]:
            titles.setdefault(cited, f"{cited} (retired)")  # A retired case may still cite one.
        return {"clause": forms.ChoiceField(choices=list(titles.items()), required=False)}

    def current(self, case: Case, position: int) -> dict[str, Any]:
        """The key as it stands: `verdict`, and a value for each of `fields`."""
        assert case.revision
        expected = case.case_set.game.expected_in(case.revision.answer_key)
        verdict, clause = expected[position] if expected else ("", "")
        return {"verdict": verdict, "clause": clause}

    def corrected(
        self, case: Case, draft: CaseDraft, position: int, data: dict[str, Any]
    ) -> CaseDraft:
        """The case's draft with the key that the ruling's form gave. It may be unchanged."""
        verdict, clause = data["verdict"], data["clause"]
        if (draft.verdict, draft.clause) == (verdict, clause):
            return draft
        if clause:
            check_citable(case.case_set.policy.clauses.get(key=clause), case.case_set.policy)
        own = case.own_precedent
        stays = own and own.status == Precedent.Status.PUBLISHED and not data.get("publish")
        if own and stays and (own.decision, own.clause.key) != (verdict, clause):
            raise forms.ValidationError(
                f"{own.key} records the old answer. Publish the case again, which supersedes it."
            )
        if draft.verdict != verdict:
            # It argued for the old answer, so feedback must not cite it. It is still worth finding.
            draft = replace(
                draft, deciding_precedent="", other_precedents=tuple(sorted(draft.cited))
            )
        return replace(draft, verdict=verdict, clause=clause, explanation=data["reason"])
