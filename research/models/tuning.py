from django.db import models
from django.utils import timezone

from moderation.models import CaseSet
from players.models import User
from precedents.models import PolicyVersion
from research.models.evaluations import Evaluation


class Draft(models.Model):
    """One person's rewording of a set's policy or prompt, which nobody else sees."""

    case_set = models.ForeignKey(CaseSet, models.CASCADE, related_name="+", db_index=False)
    author = models.ForeignKey(User, models.CASCADE, related_name="+")
    based_on = models.ForeignKey(PolicyVersion, models.CASCADE, related_name="+")
    policy = models.TextField(blank=True)  # As Markdown.
    # None leaves each model the prompt of its earlier run. Empty means Moot's own instructions.
    prompt = models.TextField(null=True)  # noqa: DJ001

    class Meta:
        constraints = [models.UniqueConstraint(fields=["case_set", "author"], name="one_draft")]

    def __str__(self) -> str:
        return f"draft {self.pk}"


class Experiment(models.Model):
    """Two runs of one model on the same cases of a split: an earlier wording's, and a draft's."""

    author = models.ForeignKey(User, models.CASCADE, related_name="+")
    # The run whose settings both reuse. It is also `before`, if it has played those cases.
    start = models.ForeignKey(Evaluation, models.CASCADE, related_name="+")
    before = models.ForeignKey(Evaluation, models.CASCADE, related_name="+")
    after = models.ForeignKey(Evaluation, models.CASCADE, related_name="+")
    split = models.CharField(max_length=8)
    started_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"experiment {self.pk}"


class Look(models.Model):
    """Someone asked for a result on a set's test split. It outlasts the run."""

    case_set = models.ForeignKey(CaseSet, models.CASCADE, related_name="+")
    evaluation = models.OneToOneField(Evaluation, models.SET_NULL, null=True, related_name="+")
    by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    looked_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"look {self.pk}"
