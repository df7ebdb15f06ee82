"""What makes a batch and its training data valid, for the pages and for the command alike."""

from django import forms
from django.conf import settings

from simulation.batches import services as batches
from simulation.engine.files import sft
from simulation.engine.parameters import LARGEST_SEED
from simulation.live.forms import SetupForm
from simulation.models import Batch


class BatchForm(SetupForm):
    detector = forms.ChoiceField(initial="most-cited")
    seed = forms.IntegerField(label="First seed", min_value=0, max_value=LARGEST_SEED, initial=0)
    episodes = forms.IntegerField(min_value=1, initial=100)

    def clean(self) -> None:
        super().clean()
        episodes, limit = self.cleaned_data.get("episodes", 0), settings.MOOT_MAX_BATCH_EPISODES
        if self.user and episodes > limit:
            self.add_error("episodes", f"A batch may have at most {limit:,} episodes.")
        elif self.cleaned_data.get("seed", 0) + episodes - 1 > LARGEST_SEED:
            self.add_error("episodes", f"The last seed may be at most {LARGEST_SEED}.")

    def start(self) -> Batch:
        data = self.cleaned_data
        return batches.start(**self.setup(), first_seed=data["seed"], episodes=data["episodes"])


class TrainingDataForm(forms.Form):
    min_f1 = forms.FloatField(
        label="Lowest F1", min_value=0, max_value=1, initial=sft.DEFAULTS["min_f1"]
    )
    test_share = forms.FloatField(
        label="Share for testing", min_value=0, max_value=1, initial=sft.DEFAULTS["test_share"]
    )
