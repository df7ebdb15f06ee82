"""How a task's cases are checked, turned into revisions and edited."""

from collections.abc import Callable, Collection, Iterable
from typing import Any, ClassVar

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import Q
from django.urls import reverse

from moderation.curation.case_admin import CaseAdmin, PlainCaseAdmin
from moderation.curation.drafts import CaseDraft, PostDraft
from moderation.curation.faults import check_among, quoted
from moderation.curation.starter import pk_in, valid_form
from moderation.games.keys import Key, VerdictKey
from moderation.models import Case, CaseSet
from moderation.models.cases import LabelCase
from precedents.models import Clause


class Curation:
    # The admin has one page for each model. A task that needs its own declares a proxy of Case.
    model: ClassVar[type[Case]] = LabelCase
    admin: ClassVar[type[CaseAdmin]] = PlainCaseAdmin
    # What a post's metadata may hold as text, beside the columns that an import shows.
    notes: ClassVar[Collection[str]] = ()
    # The names in its metadata that become the context of a precedent made from it.
    context_notes: ClassVar[Collection[str]] = ()

    def admin_url(self, page: str, *args: Any, query: dict[str, Any] | None = None) -> str:
        """`page` is "changelist", or "change" with a case's primary key."""
        return reverse(
            f"admin:moderation_{self.model._meta.model_name}_{page}", args=args, query=query
        )

    def check_case(self, case_set: CaseSet, draft: CaseDraft) -> None:
        """Raise a ValidationError unless it has the posts and the key that the task needs."""
        if len(draft.posts) > 1 or draft.posts[0].answer_key:
            raise ValidationError("Only a triage case has several posts, or a key on its post.")
        if draft.verdict:
            self.check_verdict(case_set, draft)

    def check_verdict(self, case_set: CaseSet, draft: CaseDraft) -> None:
        verdicts = case_set.game.verdicts_for(case_set, draft.posts[0].metadata)
        check_among(draft.verdict, verdicts, "verdict")

    def key_field(self, case_set: CaseSet) -> forms.Field | None:
        """What takes the place of the plain form's text box, once the case's set is known."""
        return None

    def check_metadata(self, post: PostDraft, rest: dict[str, Any]) -> None:
        """`rest` is all of a post's metadata but for its `notes` and its shown columns."""
        if rest:
            raise ValidationError(f"Its metadata cannot hold {quoted(next(iter(rest)))}.")

    def clauses_of(self, draft: CaseDraft) -> Iterable[str]:
        """The clauses that its key cites."""
        return [draft.clause]

    def citing(self, clause: Clause) -> Q:
        """Finds the cases for which `clauses_of` gives this clause."""
        return Q(clause=clause)

    def key_of(self, draft: CaseDraft, pk_of: Callable[[str], Any]) -> Key:
        """The draft must have an answer. `pk_of` gives the primary key for a precedent's id."""
        deciding, relevant = pk_of(draft.deciding_precedent), sorted(map(pk_of, draft.cited))
        return VerdictKey(draft.verdict, draft.clause, deciding, relevant, draft.explanation)

    def as_dealt(self, post: PostDraft) -> dict[str, Any]:
        """The post as a revision holds it."""
        shown = {
            "text": post.text,
            "sensitive": post.sensitive,
            "similar_post_count": post.similar_post_count,
            "metadata": post.metadata,
        }
        return shown | {"image": post.image} if post.image else shown

    def add_starter_case(self, case_set: CaseSet, entry: dict[str, Any]) -> None:
        """From an entry in the task's folder of fixtures/starter."""
        if "clause" in entry:
            entry["clause"] = pk_in(case_set.policy.clauses, entry["clause"])
        form: Any = valid_form(self.admin.form, entry)
        form.store(by=None)
