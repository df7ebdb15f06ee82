"""Editing a set or a case away from the admin, with the admin's checks, log and merging."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from django import forms
from django.contrib.admin.models import CHANGE, LogEntry
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import QueryDict
from django.utils.http import urlencode

from moderation.curation.checks import faults_in
from moderation.curation.drafts import CaseChange, read_case
from moderation.curation.services import cases_changed
from moderation.curation.set_form import CaseSetForm
from moderation.curation.thread_field import ThreadField, lines_of, with_thread
from moderation.curation.writer import save_case
from moderation.models import Case, CaseSet
from moot.lib import locks
from moot.lib.forms import concurrent_edits
from moot.lib.forms.admin import as_stored, describe_change
from players.models import User
from players.permissions import may_edit_set
from precedents.fields import LimitedText

_OUTDATED = (
    "This was changed after you opened it. Nothing is saved yet. The form now holds that change "
    "and yours: check it, and save again."
)
_NOT_A_SHARE = "Give a share from 0 to 1, such as 0.01 for one in a hundred."


class OutdatedError(Exception):
    """The record has changed since the version that the caller read."""


class SetForm(CaseSetForm):
    class Meta:
        model = CaseSet
        fields = ["name", "description", "labels", "allowed_labels", "ordinal", "labelled_by"]
        fields += ["prevalence", "max_error", "target_accuracy", "retired"]

    def __init__(self, data: Any = None, *, instance: CaseSet) -> None:
        super().__init__(data, instance=instance)
        if not instance.game.has_own_labels:
            for name in ("labels", "allowed_labels", "ordinal"):
                del self.fields[name]
        elif instance.multi_label:  # No label calls for no action, and labels have no order.
            del self.fields["allowed_labels"], self.fields["ordinal"]
        for name in ("prevalence", "max_error", "target_accuracy"):
            causes = ("invalid", "min_value", "max_value")
            self.fields[name].error_messages |= dict.fromkeys(causes, _NOT_A_SHARE)

    def store(self, *, by: User) -> CaseSet:
        case_set = self.save()
        cases_changed(case_set.pk)
        return case_set


class CaseTextForm(forms.Form):
    """For a case of any task. Its key is corrected by a ruling."""

    def __init__(self, data: Any = None, *, instance: Case) -> None:
        super().__init__(data)
        self._case, self._before = instance, read_case(instance)
        posts = self._before.draft.posts
        for position, post in enumerate(posts):
            label = f"Post {position + 1}" if len(posts) > 1 else "Post"
            self.fields[f"thread_{position}"] = ThreadField(
                f"Messages before post {position + 1}" if len(posts) > 1 else "Earlier messages",
                initial=lines_of(post.metadata),
            )
            self.fields[f"text_{position}"] = LimitedText("post", label=label, initial=post.text)
        self.fields["retired"] = forms.BooleanField(
            label="Retired",
            required=False,
            initial=self._before.draft.retired,
            help_text="No longer dealt. Its history stays.",
        )

    def clean(self) -> None:
        if self.errors:
            return
        data, draft = self.cleaned_data, self._before.draft
        posts = [
            replace(post, text=data[name]) if (name := f"text_{at}") in self.changed_data else post
            for at, post in enumerate(draft.posts)
        ]
        posts = [with_thread(p, data[f"thread_{at}"], p.metadata) for at, p in enumerate(posts)]
        self._change = CaseChange(
            replace(draft, posts=posts, retired=data["retired"]), self._before
        )
        for fault in faults_in(self._case.case_set, cases=[[self._change]]):
            self.add_error(None, fault.cause)

    def store(self, *, by: User) -> Case:
        case_set = self._case.case_set
        pk = save_case(case_set=case_set, change=self._change, by=by)
        return case_set.game.curation.model.objects.get(pk=pk)  # As the admin's log names it.


def form_for(record: CaseSet | Case, data: Any = None) -> SetForm | CaseTextForm:
    if isinstance(record, Case):
        return CaseTextForm(data, instance=record)
    # Checking a form changes its instance, and the page around it must show what is stored.
    return SetForm(data, instance=CaseSet.objects.get(pk=record.pk))


def as_opened(record: CaseSet | Case) -> str:
    """What a page sends back as `seen_change`, by which `submit` tells others' edits."""
    return urlencode(concurrent_edits.snapshot(form_for(record)))


def version_of(record: CaseSet | Case) -> str:
    return hashlib.sha256(as_opened(record).encode()).hexdigest()[:16]


def require_editor(user: User, case_set: CaseSet) -> None:
    if not may_edit_set(user, case_set):
        raise PermissionDenied("Only a curator, an admin or the set's maker may edit it.")


def submit(*, record: CaseSet | Case, data: QueryDict, by: User) -> forms.BaseForm:
    """Store a page's form. It comes back with errors if nothing was stored."""
    with _locked(record, by):
        opened = QueryDict(data.get("seen_change", "")).dict()
        merged, edits = concurrent_edits.merge(data, opened, form_for(record))
        form = form_for(record, merged)
        for note in [_OUTDATED, *map(as_stored, edits)] if edits else ():
            form.add_error(None, note)
        return _stored(form, by)


def patch(
    *, record: CaseSet | Case, changes: dict[str, Any], version: str | None, by: User
) -> forms.BaseForm:
    """Change only these fields. Given a `version`, it refuses a record that has moved on."""
    with _locked(record, by):
        if version is not None and version != version_of(record):
            raise OutdatedError
        values = {field.name: field.value() for field in form_for(record)}
        if strays := sorted(changes.keys() - values.keys()):
            raise forms.ValidationError({strays[0]: "This kind of set has no such setting."})
        return _stored(form_for(record, values | changes), by)


@contextmanager
def _locked(record: CaseSet | Case, by: User) -> Iterator[None]:
    case_set = record.case_set if isinstance(record, Case) else record
    require_editor(by, case_set)
    with transaction.atomic():
        locks.lock_named("curate")
        locks.lock_rows(CaseSet.objects.filter(pk=case_set.pk))  # An import waits for this one.
        yield


def _stored(form: SetForm | CaseTextForm, by: User) -> forms.BaseForm:
    if form.is_valid() and form.has_changed():
        message = " ".join(describe_change(form[name]) for name in form.changed_data)
        LogEntry.objects.log_actions(by.pk, [form.store(by=by)], CHANGE, message)
    return form
