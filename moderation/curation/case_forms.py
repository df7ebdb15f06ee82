"""Forms that edit a case. Each makes a draft, which is checked and written like any other."""

from dataclasses import replace
from typing import Any

from django import forms

from moderation.curation.checks import faults_in
from moderation.curation.drafts import CaseChange, CaseDraft, PostDraft, read_case
from moderation.curation.thread_field import ThreadField, lines_of, with_thread
from moderation.curation.writer import save_case
from moderation.games.registry import all_games
from moderation.images.forms import PostImageForm
from moderation.models import Case, CaseSet
from players.models import Sensitivity, User
from precedents.curation import check_citable
from precedents.fields import LimitedText
from precedents.forms import chosen, errors_on

_COPIED = ("difficulty", "explanation", "for_exams", "retired")


class CaseForm(PostImageForm, forms.ModelForm[Case]):
    """For a case with one post. A subclass ends its `clean` by calling `check`."""

    earlier_messages = ThreadField()
    # Where to show the checker's faults about a field that this form does not have.
    shown_on: dict[str, str] = {}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.before = read_case(self.instance) if self.instance.pk else None
        self.post = self.before.draft.posts[0] if self.before else PostDraft("")
        if self.before:
            shown = {"text": self.post.text, "sensitive": self.post.sensitive}
            shown["earlier_messages"] = lines_of(self.post.metadata)
            self.initial = {**self.initial, **shown, "image_file": self.post.image or None}

    def as_post(self) -> PostDraft:
        data = self.cleaned_data
        return replace(self.post, text=data["text"], sensitive=data["sensitive"])

    def check_clause(self, case_set: CaseSet) -> None:
        """A draft names a clause only by its key, so the checker cannot tell whose it is."""
        data = self.cleaned_data
        # A case may be retired after its clause was, without being given another.
        if data.get("clause") and (not data.get("retired") or "clause" in self.changed_data):
            with errors_on(self, "clause"):
                check_citable(data["clause"], case_set.policy)

    def check(self, case_set: CaseSet, **key: Any) -> None:
        """Make the draft, with these parts of its key, and show its faults."""
        data, is_whole = self.cleaned_data, not self.errors
        post = self.as_post() if is_whole else PostDraft(data.get("text", ""))
        post = with_thread(post, data.get("earlier_messages"), self.post.metadata)
        draft = replace(
            self.before.draft if self.before else CaseDraft(data.get("key", ""), []),
            posts=[replace(post, image=data.get("image_file") or "")],
            clause=data["clause"].key if data.get("clause") else "",
            **{name: data[name] for name in _COPIED if name in data},
            **key,
        )
        self.change = CaseChange(draft, self.before)
        for fault in faults_in(case_set, cases=[[self.change]]):
            # The other faults of an incomplete draft would only repeat the form's errors.
            if is_whole or fault.field:
                field = self.shown_on.get(fault.field, fault.field)
                self.add_error(field if field in self.fields else None, fault.cause)

    def store(self, *, by: User | None) -> Case:
        return save_instance(self.instance, self.change, by=by)


class PlainCaseForm(CaseForm):
    """For any task whose case is one post, with one verdict from a list."""

    case_set = forms.ModelChoiceField(CaseSet.objects.none(), label="Set")
    text = LimitedText("post")
    sensitive = forms.ChoiceField(choices=[("", "---------"), *Sensitivity.choices], required=False)
    label = forms.CharField(
        required=False,
        help_text="Without one, the case is played ungraded. Where a post can have several, write "
        "“insult + threat”, “(none)”, or “threat?” for a label that is unknown.",
    )
    explanation = LimitedText("reason", required=False, help_text="Shown as feedback.")
    shown_on = {"own_precedent": "label"}

    class Meta:
        model = Case
        fields = ["case_set", "key", "difficulty", "earlier_messages", "text", "image_file"]
        fields += ["sensitive", "label", "clause", "explanation", "for_exams", "retired"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial = {**self.initial, "label": self.instance.verdict}
        if self.before:
            case_set = self.instance.case_set
            self.fields["label"] = (
                case_set.game.curation.key_field(case_set) or self.fields["label"]
            )
        if isinstance(field := self.fields.get("case_set"), forms.ModelChoiceField):
            tasks = [
                each.name for each in all_games() if isinstance(self, each.curation.admin.form)
            ]
            field.queryset = CaseSet.objects.filter(task__in=tasks)

    def clean(self) -> None:
        super().clean()
        data = self.cleaned_data
        if not (case_set := chosen(self, "case_set")):
            return
        taxonomy = case_set.game.taxonomy(case_set)
        verdict = taxonomy.read(data.get("label"))
        if data.get("label") and not verdict:
            self.add_error("label", f"Use one of: {', '.join(taxonomy.labels)}.")
        self.check_clause(case_set)
        self.check(case_set, verdict=verdict)


def save_instance(case: Case, change: CaseChange, *, by: User | None) -> Case:
    """Store the change, and update the form's instance, by which the admin names the case."""
    case.pk = save_case(case_set=case.case_set, change=change, by=by)
    case.key = change.draft.id
    return type(case).objects.get(pk=case.pk)
