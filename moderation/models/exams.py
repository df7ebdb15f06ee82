"""Which cases hold the same post, whose keys are hidden for now, and who has been shown which."""

from typing import TYPE_CHECKING, Any

from django.db import models

from moderation.models.managers import OfPublishedCases
from players.models import Team, User

if TYPE_CHECKING:
    from moderation.models.cases import Case


class Fingerprint(models.Model):
    """One wording that a case's post has had. An edit adds another, so fixing a typo in one copy
    of a post does not part it from the others."""

    case = models.ForeignKey("Case", models.CASCADE, related_name="fingerprints", db_index=False)
    position = models.PositiveSmallIntegerField()  # From 0, as a decision's is.
    digest = models.BigIntegerField()

    objects = OfPublishedCases["Fingerprint"]()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["case", "position", "digest"], name="one_fingerprint")
        ]
        indexes = [models.Index(fields=["digest"], name="fingerprint_digests")]

    def __str__(self) -> str:
        return f"fingerprint {self.pk}"


def with_copies(cases: Any) -> models.QuerySet[Any]:
    """The ids of these cases, and of every case in any set that has a post of theirs."""
    digests = Fingerprint.objects.filter(case__in=cases).values("digest")
    return Fingerprint.objects.filter(digest__in=digests).values_list("case", flat=True)


class SealQuerySet(models.QuerySet["Seal"]):
    def covered(self) -> models.QuerySet[Any]:
        """The ids of the cases whose keys these seals hide."""
        return with_copies(Seal.cases.through.objects.filter(seal__in=self).values("case"))


class Seal(models.Model):
    """Stands while an exam or a room's round is open, and hides the keys of its posts from its
    sitters and their tokens. `moderation.secrecy` applies it."""

    class Kind(models.TextChoices):
        ASSIGNED = "assigned"  # Its posts are also dealt to nobody else.
        SELF_STARTED = "self_started"
        ROUND = "round"

    kind = models.CharField(max_length=16, choices=Kind, default=Kind.ASSIGNED)
    case_set = models.ForeignKey("CaseSet", models.CASCADE, related_name="seals")
    cases: "models.ManyToManyField[Case, Any]" = models.ManyToManyField(
        "Case", related_name="seals"
    )
    sitters = models.ManyToManyField(User, related_name="+")
    team = models.ForeignKey(Team, models.PROTECT, null=True, related_name="+")  # Also sitters.
    # A self-started exam, whose close lifts it.
    run = models.OneToOneField("Run", models.CASCADE, null=True, related_name="+")

    objects = SealQuerySet.as_manager()

    def __str__(self) -> str:
        what = "calibration round" if self.kind == Seal.Kind.ROUND else "exam"
        return f"an open {what} on {self.case_set}"


def in_assigned_exams() -> models.QuerySet[Any]:
    """The ids of the cases that hold a post of an open assigned exam."""
    return Seal.objects.filter(kind=Seal.Kind.ASSIGNED).covered()


class Disclosure(models.Model):
    """A page or a file gave this person the case's key. Feedback on a decision needs no row."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    case = models.ForeignKey("Case", models.CASCADE, related_name="+", db_index=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["case", "user"], name="one_disclosure")]

    def __str__(self) -> str:
        return f"disclosure {self.pk}"
