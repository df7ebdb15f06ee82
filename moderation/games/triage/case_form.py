"""The forms of a triage case and of its messages."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from math import inf
from typing import Any

from django import forms

from moderation.curation.checks import faults_in
from moderation.curation.drafts import CaseChange, CaseDraft, MessageKey, PostDraft, read_case
from moderation.curation.thread_field import ThreadField, lines_of, with_thread
from moderation.games.triage.key import FIELDS
from moderation.images.forms import PostImageForm
from moderation.models import Case, CaseSet, Post
from moderation.models.cases import TriageCase
from moderation.rules import triage
from precedents.fields import LimitedText

_SOURCES = ("social_feed", "marketplace", "support_chat")


def choices(values: Iterable[str]) -> list[tuple[str, str]]:
    return [(v, v.replace("self_", "self-").replace("_", " ").capitalize()) for v in values]


def _optional(values: Iterable[str], **kwargs: Any) -> forms.ChoiceField:
    return forms.ChoiceField(
        choices=[("", "---------"), *choices(values)], required=False, **kwargs
    )


class TriageCaseForm(forms.ModelForm[TriageCase]):
    case_set = forms.ModelChoiceField(CaseSet.objects.filter(task="triage"), label="Set")

    class Meta:
        model = TriageCase
        fields = ["case_set", "key", "difficulty", "for_exams", "retired"]
        help_texts = {"difficulty": "Easy and medium have one message. Hard is a queue."}


class MessageForm(PostImageForm, forms.ModelForm[Post]):
    earlier_messages = ThreadField()
    text = LimitedText("post")
    source = forms.ChoiceField(choices=choices(_SOURCES), initial=_SOURCES[0])
    decision = _optional(triage.DECISIONS)
    category = _optional(triage.CATEGORIES)
    severity = _optional(triage.SEVERITIES)
    group = forms.SlugField(
        required=False,
        max_length=50,
        help_text="The same word on look-alike harmful messages of a queue. Players never see it.",
    )
    explanation = LimitedText("reason", rows=2, required=False)

    class Meta:
        model = Post
        fields = ["text", "sensitive", "position"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        post = self.instance
        stored = {**post.metadata, **(post.answer_key or {}), "image_file": post.image_id}
        self.initial = {**self.initial, **stored, "earlier_messages": lines_of(post.metadata)}
        self._is_imported = bool(post.pk) and "source" not in post.metadata
        if self._is_imported:
            self.fields["source"] = _optional([], disabled=True)

    def clean(self) -> None:
        super().clean()
        if not self.errors and (key := self._key()):
            for name, cause in key_faults(key, is_imported=self._is_imported):
                self.add_error(name, cause)

    def as_post(self) -> PostDraft:
        data, post = self.cleaned_data, self.instance
        metadata = post.metadata | ({} if self._is_imported else {"source": data["source"]})
        shown = (data["text"], data["sensitive"], post.similar_post_count, metadata)
        draft = PostDraft(*shown, answer_key=self._key(), image=data["image_file"] or "")
        return with_thread(draft, data["earlier_messages"], post.metadata)

    def _key(self) -> MessageKey | None:
        key = {name: self.cleaned_data[name] for name in (*FIELDS, "group", "explanation")}
        return MessageKey(**key) if any(key.values()) else None


def key_faults(key: MessageKey, *, is_imported: bool) -> Iterator[tuple[str, str]]:
    """Each field, with what is wrong in it. An imported message's key may be only a decision."""
    safe = key.decision == "APPROVE"
    for name in ("decision",) if is_imported else FIELDS:
        if not (value := getattr(key, name)):
            yield name, "An answer key needs this. Clear the key to play ungraded."
        elif name != "decision" and key.decision and safe != (value == "none"):
            yield name, "This is None exactly when the decision is Approve."
    if safe and key.group:
        yield "group", "Only harmful messages are grouped."


def change_to(case: Case, messages: list[MessageForm]) -> CaseChange:
    """`case` is the instance of a valid TriageCaseForm."""
    before = read_case(case) if case.pk else None
    draft = replace(
        before.draft if before else CaseDraft(case.key, []),
        posts=[form.as_post() for form in messages],
        **{name: getattr(case, name) for name in ("difficulty", "for_exams", "retired")},
    )
    rows = [(form.instance.pk, form.instance.position) for form in messages]
    return CaseChange(draft, before, rows=rows)


class MessageFormSet(forms.BaseInlineFormSet[Post, TriageCase, MessageForm]):
    def clean(self) -> None:
        super().clean()
        case = self.instance
        if any(self.errors) or not case.case_set_id:
            return
        kept = [f for f in self.forms if f.cleaned_data and not f.cleaned_data.get("DELETE")]
        # As the database orders them, which gives a new message the highest id.
        kept.sort(key=lambda form: (form.instance.position, form.instance.pk or inf))
        self.change = change_to(case, kept)
        if faults := [fault.cause for fault in faults_in(case.case_set, cases=[[self.change]])]:
            raise forms.ValidationError(faults)
