"""The forms on which a player disputes a key, and on which a lead rules on one."""

from django import forms

from precedents.fields import LimitedText


class DisputeForm(forms.Form):
    reason = LimitedText("reason", label="Why is the answer wrong?")
