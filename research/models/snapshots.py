from django.db import models

from moderation.models import CaseSet
from moot.lib.jobs.lease import Leased


class Snapshot(Leased):
    """The latest comparison of a large set. It can always be worked out again."""

    case_set = models.OneToOneField(CaseSet, models.CASCADE, primary_key=True, related_name="+")
    wanted = models.BooleanField(default=False)
    failed = models.BooleanField(default=False)
    stamp = models.CharField(max_length=80, blank=True)  # A digest of what it was made from.
    results = models.JSONField(default=dict)  # For each key, the comparison's JSON as text.
    table = models.BinaryField(default=bytes)  # For other slices, and for lists of cases.

    def __str__(self) -> str:
        return f"snapshot of set {self.pk}"
