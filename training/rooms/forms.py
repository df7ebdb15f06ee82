from typing import Any

from django import forms
from django.db.models import Q
from django.template.defaultfilters import pluralize

from moderation.models import Case, CaseSet
from players.models import User
from precedents.fields import LimitedText
from training.assignments.forms import SetField
from training.disputes import services as disputes
from training.models import Room
from training.rooms import services as rooms
from training.teams.forms import TeamOrPeopleForm

_MOST_DOUBTS = 20


class PeopleForm(TeamOrPeopleForm):
    def clean(self) -> None:
        data = self.cleaned_data
        if self.errors:
            return
        chosen: set[User] = set(data["people"])
        if data["team"]:
            chosen.update(data["team"].members.filter(is_active=True))
        if not chosen:
            raise forms.ValidationError("Choose a team that has members, or at least one person.")
        data["people"] = chosen


class RoomForm(PeopleForm):
    title = forms.CharField(max_length=200, initial="Calibration")


class CaseChoiceForm(forms.Form):
    """A doubted case, one named by its set and id, or one at random. It cleans to `case`."""

    doubt = forms.TypedChoiceField(label="A doubted case", coerce=int, required=False)
    case_set = SetField()
    key = forms.CharField(
        label="Case id", max_length=200, required=False, help_text="Empty for one at random."
    )

    def __init__(self, data: Any, *, room: Room | None = None, case: Case | None = None) -> None:
        super().__init__(data)
        self._taken = set(room.rounds.values_list("case", flat=True)) if room else set()
        fields: dict[str, Any] = self.fields
        fields["doubt"].choices = [("", "None: pick from a set"), *self._doubted()]
        if case:
            self.initial = {"case_set": case.case_set.slug, "key": case.key}
        elif room and (last := room.rounds.select_related("case__case_set").last()):
            self.initial = {"case_set": last.case.case_set.slug}

    def _doubted(self) -> list[tuple[int, str]]:
        doubts = [each for each in disputes.doubts() if each.case_id not in self._taken][:500]
        eligible = rooms.eligible_cases().select_related("case_set")
        cases = eligible.in_bulk([each.case_id for each in doubts])
        found = []
        for doubt in doubts:
            if case := cases.get(doubt.case_id):
                disputed = f"{doubt.disputes} dispute{pluralize(doubt.disputes)}"
                why = disputed if doubt.disputes else f"{doubt.against} of {doubt.people} disagree"
                found.append((case.pk, f"{case} in {case.case_set}: {why}"))
        return found[:_MOST_DOUBTS]

    def clean(self) -> None:
        data = self.cleaned_data
        if self.errors:
            return
        if data["doubt"]:
            data["case"] = Case.objects.get(pk=data["doubt"])
        elif data["key"]:
            data["case"] = data["case_set"].cases.filter(key=data["key"]).first()
            if not data["case"]:
                self.add_error("key", f"{data['case_set']} has no case with this id.")
        else:
            data["case"] = self._at_random(data["case_set"])

    def _at_random(self, case_set: CaseSet) -> Case:
        """One that is kept for exams only if no other is left."""
        cases = rooms.eligible_cases().filter(case_set=case_set).exclude(pk__in=self._taken)
        keyless = Q(revision__answer_key__isnull=True)
        if not (case := cases.alias(keyless=keyless).order_by("for_exams", "keyless", "?").first()):
            raise forms.ValidationError(
                f"{case_set} has no single-post case that is new to this room and in no open exam."
            )
        return case


class RemarkForm(forms.Form):
    text = LimitedText(
        "reason", rows=2, label="Your remark", error_messages={"required": "Write a remark."}
    )
