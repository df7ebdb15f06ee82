"""A reported post and its metadata, field by field."""

from datetime import UTC, datetime
from typing import Any

from django import forms
from django.utils import timezone

from moderation.curation.drafts import PostDraft
from moot.lib.forms.times import LocalTimeField
from players.models import Sensitivity
from precedents.fields import LimitedText

CONTENT_TYPES = {
    "text_post": "Post",
    "comment": "Comment",
    "shared_post": "Shared post",
    "group_post": "Group post",
    "direct_message_report": "Direct message",
    "appeal": "Appeal",
}
APPEAL_FIELDS = ["original_removal_reason", "original_moderator_reasoning", "appeal_text"]
_OUTSIDE_METADATA = ["text", "sensitive", "similar_post_count"]
NOTES = ["thread_context", "media_description", "current_events_context"]


def _count(label: str, initial: int = 0) -> forms.IntegerField:
    return forms.IntegerField(label=label, initial=initial, min_value=0, max_value=2_000_000_000)


def _share(label: str) -> forms.FloatField:
    return forms.FloatField(
        label=label, initial=0.5, min_value=0, max_value=1, help_text="From 0 to 1."
    )


def _note(label: str, help_text: str = "") -> LimitedText:
    return LimitedText("post", label=label, rows=2, required=False, help_text=help_text)


class PostForm(forms.Form):
    # The metadata of an imported post, which has no report or author. None is made up for it.
    imported: dict[str, Any] | None = None
    _shown_columns: list[Any] | None = None  # An import can add these to any post.

    text = LimitedText("post", rows=5, help_text="On an appeal, the post that was removed.")
    content_type = forms.ChoiceField(choices=list(CONTENT_TYPES.items()), initial="text_post")
    sensitive = forms.ChoiceField(
        label="Sensitive as",
        choices=[("", "Not sensitive"), *Sensitivity.choices],
        required=False,
        help_text="Go by what the reader would see, not by the verdict.",
    )
    thread_context = _note("Context", "What it replies to, and where it appeared.")
    media_description = _note("Media", "Describe any picture or video.")
    current_events_context = _note("Current events", "Such as an election protocol.")
    original_removal_reason = forms.CharField(label="Removed as", required=False, max_length=200)
    original_moderator_reasoning = _note("First moderator's reasoning")
    appeal_text = _note("The author's appeal")
    report_category = forms.CharField(label="Reported as", initial="other", max_length=60)
    report_count = _count("Reports", 1)
    reporter_accuracy_rate = _share("Reporter's accuracy")
    auto_flag_score = _share("Classifier score")
    engagement_count = _count("Engagements")
    similar_post_count = _count("Similar posts")
    platform = forms.CharField(initial="Social network", max_length=60)
    timestamp = LocalTimeField(
        label="Posted at", initial=timezone.now, help_text="In your time zone."
    )
    author_account_age_days = _count("Account age in days", 365)
    author_prior_violations = _count("Earlier violations")
    author_follower_count = _count("Followers")
    author_verified = forms.BooleanField(label="Verified", required=False)

    def clean_timestamp(self) -> datetime | None:
        posted: datetime | None = self.cleaned_data["timestamp"]
        if posted and not 1900 <= posted.year <= 2999:
            raise forms.ValidationError("Give a year from 1900 to 2999.")
        return posted

    def clean(self) -> None:
        super().clean()
        kind = self.cleaned_data.get("content_type")
        for name in APPEAL_FIELDS:
            if not kind or name in self.errors:
                continue
            if kind == "appeal" and not self.cleaned_data[name]:
                self.add_error(name, "An appeal needs this.")
            elif kind != "appeal" and self.cleaned_data[name]:
                self.add_error(name, "Only an appeal has this. Clear it, or make this an appeal.")

    def start_from(self, post: PostDraft) -> None:
        values = post.metadata | {name: getattr(post, name) for name in _OUTSIDE_METADATA}
        if "timestamp" in values:
            values["timestamp"] = datetime.fromisoformat(values["timestamp"])
            self._shown_columns = values.get("fields")
        else:
            self.imported = post.metadata
            for name in PostForm.base_fields.keys() - {*_OUTSIDE_METADATA, *NOTES}:
                field = self.fields[name]
                field.disabled, field.required, field.initial = True, False, None
        self.initial = {**self.initial, **values}

    def as_post(self) -> PostDraft:
        values = {name: self.cleaned_data[name] for name in PostForm.base_fields}
        post = {name: values.pop(name) for name in _OUTSIDE_METADATA}
        if self.imported:
            metadata = self.imported | {name: values[name] for name in NOTES}
        else:
            posted = values["timestamp"].astimezone(UTC).replace(microsecond=0)
            metadata = values | {
                "timestamp": posted.isoformat().replace("+00:00", "Z"),
                "is_appeal": values["content_type"] == "appeal",
                "has_media": bool(values["media_description"]),
                "fields": self._shown_columns or "",
            }
        return PostDraft(**post, metadata={k: v for k, v in metadata.items() if v != ""})
