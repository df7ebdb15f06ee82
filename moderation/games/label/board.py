from django import forms

from moderation.desk.forms import DecisionForm
from moderation.games.parts.board import Board


class LabelForm(DecisionForm):
    verdict = forms.ChoiceField(error_messages={"required": "Choose a label."})


class LabelBoard(Board):
    form = LabelForm
    noun = "label"
