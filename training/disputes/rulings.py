"""Upholding or correcting a key, and publishing its case as a precedent, in one step."""

from dataclasses import replace
from typing import Any

from django import forms
from django.contrib.admin.models import CHANGE, LogEntry
from django.db import transaction

from moderation.curation import services as curation
from moderation.curation.drafts import CaseChange, CaseDraft, MessageKey, read_case
from moderation.curation.writer import save_cases
from moderation.games.review.moves import verdicts_for
from moderation.games.triage.case_form import choices, key_faults
from moderation.models import Case, CaseSet
from moderation.models.exams import in_assigned_exams
from moderation.rules import triage
from moderation.verdicts import verdicts_of
from moot.lib import locks
from players.models import User
from precedents.cases import cases
from precedents.curation import (
    OpenExams,
    PrecedentState,
    check_citable,
    save_precedent,
)
from precedents.fields import LimitedText
from precedents.models import Labeller, Precedent, verdict_name
from training.disputes.keys import answer_of
from training.models import Dispute, Ruling

_TRIAGE = CaseSet.Task.TRIAGE
_KEY = ("verdict", "clause", "category", "severity")


class RulingForm(forms.Form):
    """Leaving the key as it is upholds it. templates/training/ruling_form.html shows the fields."""

    revision = forms.IntegerField(widget=forms.HiddenInput)
    verdict = forms.ChoiceField(label="The answer", widget=forms.RadioSelect)
    clause = forms.ChoiceField(required=False)
    category = forms.ChoiceField(choices=choices(triage.CATEGORIES))
    severity = forms.ChoiceField(choices=choices(triage.SEVERITIES))
    reason = LimitedText(
        "reason",
        help_text="Those who disputed it read this. It is also a corrected key's explanation, and "
        "the precedent's reason.",
    )
    publish = forms.BooleanField(label="Publish the case as a precedent", required=False)

    def __init__(self, data: Any, *, case: Case, position: int = 0, **options: Any) -> None:
        super().__init__(data, **options)
        assert case.revision
        self.case, self.position = case, position
        key, case_set = case.revision.answer_key or {}, case.case_set
        fields: dict[str, Any] = self.fields
        verdicts = verdicts_of(case_set)
        if case_set.task == CaseSet.Task.REVIEW:
            verdicts = list(map(str, verdicts_for(case.revision.posts[0]["metadata"])))
        fields["verdict"].choices = [
            (each, verdict_name(each, case_set.labels)) for each in verdicts
        ]
        titles = case_set.policy.current.titles if case_set.policy.current else {}
        fields["clause"].choices = [("", "None"), *titles.items()]
        self.initial = {"revision": case.revision_id}
        if case_set.task == _TRIAGE:
            message = key["messages"][position] if key else {}
            self.initial |= {**message, "verdict": message.get("decision")}
            imported = "source" not in case.revision.posts[position]["metadata"]
            unused = ["clause", "publish"]
            if imported and not (message.get("category") or message.get("severity")):
                unused += ["category", "severity"]
            for name in ("category", "severity") if imported else ():
                fields[name].required = False
                fields[name].choices = [("", "Not given"), *fields[name].choices]
        else:
            if (cited := key.get("clause")) and cited not in titles:  # On a retired case.
                fields["clause"].choices += [(cited, f"{cited} (retired)")]
            self.initial |= {"verdict": key.get("verdict"), "clause": key.get("clause", "")}
            unused = ["category", "severity"]
        for name in unused:
            del fields[name]

    def clean(self) -> None:
        data = self.cleaned_data
        if data.get("publish") and in_assigned_exams().filter(case=self.case).exists():
            self.add_error("publish", "It is in an open exam, which a precedent would give away.")
        needs_clause = data.get("publish") or self.initial.get("clause")
        if needs_clause and "clause" not in self.errors and not data.get("clause"):
            self.add_error("clause", "Choose the clause that settles it.")

    def rule(self, *, by: User) -> Ruling | None:
        """None, with the cause among the form's errors, if it cannot be done."""
        if not self.is_valid():
            return None
        try:
            return _rule(self.case.pk, self.position, self.cleaned_data, by)
        except forms.ValidationError as error:
            self.add_error(None, error.messages[0])
            # Sent again, it is a ruling on the key as it now stands.
            self.data = self.data.copy()  # type: ignore[attr-defined]
            self.data["revision"] = Case.objects.get(pk=self.case.pk).revision_id  # type: ignore[index]
            return None


@transaction.atomic
def _rule(pk: int, position: int, data: dict[str, Any], by: User) -> Ruling:
    locks.lock_named("curate")
    curation.cases_changed(Case.objects.get(pk=pk).case_set_id)
    case = Case.objects.get(pk=pk)
    before = case.revision
    assert before
    earlier = case.rulings.filter(position=position, made_by=by, reason=data["reason"]).last()
    key = RulingForm(None, case=case, position=position).initial
    is_so = all(key.get(name) == data[name] for name in _KEY if name in data)
    if is_so and earlier and (earlier.before_id, earlier.after_id) == (data["revision"], before.pk):
        if earlier.precedent_id or not data.get("publish"):  # The same form, sent twice.
            return _settle_disputes(earlier)
    elif before.pk != data["revision"]:
        now = answer_of(before, position) or {"name": "empty", "clause": ""}
        under = f" under “{now['clause']}”" if now["clause"] else ""
        raise forms.ValidationError(
            f"Someone has changed this case since you opened it, and its answer is now "
            f"{now['name']}{under}. Send this again to rule on it as it stands."
        )
    stored, own = read_case(case), case.own_precedent
    if case.case_set.task == _TRIAGE:
        draft = _correct_message(stored.draft, position, data)
    else:
        draft = _correct_post(case, stored.draft, data)
    if data.get("publish"):  # Its present precedent is about to be corrected or superseded.
        draft = replace(draft, own_precedent="")
    save_cases(case_set=case.case_set, changes=[CaseChange(draft, stored)], by=by)
    case.refresh_from_db()
    precedent = _publish(case, own, data["reason"]) if data.get("publish") else None
    ruling = case.rulings.create(
        position=position,
        before=before,
        after=case.revisions.latest("number"),
        reason=data["reason"],
        precedent=precedent,
        made_by=by,
    )
    # The admin shows this in the case's history, and warns anyone who has its form open.
    outcome = f"{'Corrected' if ruling.corrected else 'Upheld'} the key: {data['reason'][:500]}"
    in_the_admin = case.case_set.game.curation.model.objects.filter(pk=pk)
    LogEntry.objects.log_actions(by.pk, in_the_admin, CHANGE, outcome)
    return _settle_disputes(ruling)


def _settle_disputes(ruling: Ruling) -> Ruling:
    waiting = Dispute.objects.filter(decision__case=ruling.case_id, ruling=None)
    waiting.filter(decision__position=ruling.position).update(ruling=ruling)
    return ruling


def _correct_post(case: Case, draft: CaseDraft, data: dict[str, Any]) -> CaseDraft:
    verdict, clause = data["verdict"], data["clause"]
    if (draft.verdict, draft.clause) == (verdict, clause):
        return draft
    if clause:
        check_citable(case.case_set.policy.clauses.get(key=clause), case.case_set.policy)
    stale = case.own_precedent
    is_live = stale and stale.status == Precedent.Status.PUBLISHED and not data["publish"]
    if stale and is_live and (stale.decision, stale.clause.key) != (verdict, clause):
        raise forms.ValidationError(
            f"{stale.key} records the old answer. Publish the case again, which supersedes it."
        )
    if draft.verdict != verdict:
        # It argued for the old answer, so feedback must not cite it. It is still worth finding.
        draft = replace(draft, deciding_precedent="", other_precedents=tuple(sorted(draft.cited)))
    return replace(draft, verdict=verdict, clause=clause, explanation=data["reason"])


def _correct_message(draft: CaseDraft, position: int, data: dict[str, Any]) -> CaseDraft:
    posts = list(draft.posts)
    post, old = posts[position], posts[position].answer_key or MessageKey("")
    new = {"decision": data["verdict"], **{k: data.get(k, "") for k in ("category", "severity")}}
    if replace(old, **new) == old:
        return draft
    # With another decision, it is no longer one of its look-alikes.
    group = old.group if old.decision == new["decision"] else ""
    key = MessageKey(**new, group=group, explanation=data["reason"])
    for name, cause in key_faults(key, is_imported="source" not in post.metadata):
        raise forms.ValidationError(f"{name.capitalize()}: {cause}")
    posts[position] = replace(post, answer_key=key)
    return replace(draft, posts=posts)


def _publish(case: Case, earlier: Precedent | None, reason: str) -> Precedent:
    if earlier and earlier.status == Precedent.Status.DRAFT and case.clause:
        # Left behind, it could be published later with the old answer.
        precedent, earlier = earlier, None
        precedent.decision, precedent.clause = case.verdict, case.clause
        Case.objects.filter(pk=case.pk).update(own_precedent=precedent)
    else:
        precedent = curation.draft_precedent(case=case)
    check_citable(precedent.clause, precedent.policy)
    OpenExams().check(precedent.content, precedent.pk)
    precedent.reason, precedent.status = reason, Precedent.Status.PUBLISHED
    precedent.labelled_by = Labeller.PEOPLE
    save_precedent(precedent=precedent)
    if earlier and earlier.status == Precedent.Status.PUBLISHED:
        earlier.status, earlier.superseded_by = Precedent.Status.SUPERSEDED, precedent
        save_precedent(precedent=earlier)
    state = PrecedentState.of(precedent.key, precedent.decision, precedent.content, "published")
    for cause in cases().harm_to_keys(precedent.policy, [state]).values():
        raise forms.ValidationError(cause)
    return precedent
