"""What makes a triage case valid, for the admin and for the starter library alike."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django import forms

from moderation.curation.consistency import check_categories
from moderation.images.forms import PostImageForm
from moderation.models import CaseSet, Difficulty, Post, TriageCase
from moderation.rules import triage
from precedents.fields import LimitedText

_SOURCES = ("social_feed", "marketplace", "support_chat")
_KEY_FIELDS = ("decision", "category", "severity", "group", "explanation")
_LONGEST_QUEUE = 50
PLAYED_QUEUE = (
    "It has been played, so its messages can be edited but not added, removed or reordered. "
    "Retire it and make another."
)


def choices(values: Iterable[str]) -> list[tuple[str, str]]:
    return [(v, v.replace("self_", "self-").replace("_", " ").capitalize()) for v in values]


def _optional(values: Iterable[str], **kwargs: Any) -> forms.ChoiceField:
    return forms.ChoiceField(
        choices=[("", "---------"), *choices(values)], required=False, **kwargs
    )


class TriageCaseForm(forms.ModelForm[TriageCase]):
    case_set = forms.ModelChoiceField(CaseSet.objects.filter(task=CaseSet.Task.TRIAGE), label="Set")

    class Meta:
        model = TriageCase
        fields = ["case_set", "key", "difficulty", "for_exams", "retired"]
        help_texts = {"difficulty": "Easy and medium have one message. Hard is a queue."}


class MessageForm(PostImageForm, forms.ModelForm[Post]):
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
        self.initial = {
            **self.initial,
            **self.instance.metadata,
            **(self.instance.answer_key or {}),
        }
        self.start_from_image(self.instance.image_id)
        # An imported message has no source, and its key is only a decision.
        self._imported = bool(self.instance.pk) and "source" not in self.instance.metadata
        if self._imported:
            self.fields["source"] = _optional([], disabled=True)

    def clean(self) -> None:
        super().clean()
        if self.errors:
            return
        key = {name: self.cleaned_data[name] for name in _KEY_FIELDS}
        if not self._imported:
            self.instance.metadata |= {"source": self.cleaned_data["source"]}
        self.instance.answer_key = key if any(key.values()) else None
        if not self.instance.answer_key:
            return
        safe = key["decision"] == "APPROVE"
        for name in ("decision",) if self._imported else ("decision", "category", "severity"):
            if not key[name]:
                self.add_error(name, "An answer key needs this. Clear the key to play ungraded.")
            elif name != "decision" and key["decision"] and safe != (key[name] == "none"):
                self.add_error(name, "This is None exactly when the decision is Approve.")
        if safe and key["group"]:
            self.add_error("group", "Only harmful messages are grouped.")

    def save(self, commit: bool = True) -> Post:
        self.instance.image_id = self.stored_image()
        return super().save(commit)


class MessageFormSet(forms.BaseInlineFormSet[Post, TriageCase, MessageForm]):
    def clean(self) -> None:
        super().clean()
        if not any(self.errors):
            kept = [f for f in self.forms if f.cleaned_data and not f.cleaned_data.get("DELETE")]
            check_messages(self.instance.difficulty, [form.instance for form in kept])
            self._check_order([form.instance for form in kept])
            if self.instance.case_set_id and not self.instance.retired:
                categories = [form.cleaned_data["category"] for form in kept]
                check_categories(self.instance.case_set.policy, categories)

    def _check_order(self, posts: list[Post]) -> None:
        """A decision names its message by its place, which a corrected key is then read by."""
        case = self.instance
        if case.pk and case.episodes.exists():
            order = [post.pk for post in sorted(posts, key=lambda p: (p.position, p.pk or 0))]
            if order != list(case.posts.values_list("pk", flat=True)):
                raise forms.ValidationError(PLAYED_QUEUE)


def check_messages(difficulty: str, posts: list[Post]) -> None:
    if difficulty != Difficulty.HARD and len(posts) != 1:
        raise forms.ValidationError("An easy or medium case has one message. A queue is hard.")
    if difficulty == Difficulty.HARD and not 2 <= len(posts) <= _LONGEST_QUEUE:
        raise forms.ValidationError(f"A hard case is a queue of 2 to {_LONGEST_QUEUE} messages.")
    keys = [post.answer_key for post in posts if post.answer_key]
    if keys and len(keys) < len(posts):
        raise forms.ValidationError("Give every message an answer key, or none of them.")
    if difficulty == Difficulty.MEDIUM and not all(k["category"] and k["severity"] for k in keys):
        raise forms.ValidationError("The key of a medium case needs a category and a severity.")
    groups = defaultdict(set)
    for key in keys:
        groups[key["group"]].add(key["decision"])
    if mixed := [name for name, decisions in groups.items() if name and len(decisions) > 1]:
        raise forms.ValidationError(
            f"The group “{mixed[0]}” has different decisions, so no right answer is consistent."
        )
