from django.db import models


class Submission(models.Model):
    """A form that was sent, so that `moot.lib.forms.submissions` knows a repeat of it."""

    key = models.CharField(primary_key=True, max_length=64)
    updated_at = models.DateTimeField(db_index=True)
    # Where a late repeat is sent. Empty until the first has been answered.
    location = models.TextField(blank=True)
    # Encrypted with a key that only the same request yields, and cleared after a minute.
    response = models.BinaryField(null=True)

    class Meta:
        indexes = [
            models.Index(
                fields=["updated_at"],
                condition=models.Q(response__isnull=False),
                name="submission_with_response",
            )
        ]

    def __str__(self) -> str:
        return self.key


class StagedRange(models.Model):
    """Ids of a table whose rows are not published yet. See `moot.lib.writes.staging`."""

    name = models.CharField(max_length=100, unique=True)  # The table's.
    lowest = models.CharField(max_length=32)
    highest = models.CharField(max_length=32)

    def __str__(self) -> str:
        return self.name
