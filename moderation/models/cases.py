"""Sets and cases as curators edit them, and the unchanging revisions that episodes refer to."""

import uuid
from typing import TYPE_CHECKING, Any

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone

from moderation.games.registry import game_of, task_choices
from moderation.models.exams import in_assigned_exams
from moderation.models.managers import OfPublishedCases
from moderation.rules import rubric as rules
from moderation.rules.rubric import Event
from moot.lib.writes.staging import Published
from players.models import Sensitivity, User
from players.permissions import may_see_cases
from precedents.models import (
    LONGEST_VERDICT,
    Clause,
    Labeller,
    Policy,
    Precedent,
    Verdict,
    sensitive_label,
)

if TYPE_CHECKING:
    from moderation.games.base import Game

_DEFAULT = rules.Rubric()
_FOR_EXAMS = "{} dealt only in assigned exams, and never in practice or to an outside agent."
_SHARE = [MinValueValidator(0), MaxValueValidator(1)]
_POINTS = [MinValueValidator(-1), MaxValueValidator(1)]


class Difficulty(models.TextChoices):
    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"


def _points(event: Event, when: str) -> Any:
    return models.FloatField(default=getattr(_DEFAULT, event), validators=_POINTS, help_text=when)


class Rubric(models.Model):
    name = models.CharField(max_length=200, unique=True)
    relevant_search = _points(
        Event.RELEVANT_SEARCH, "A search returns a precedent that the key lists."
    )
    irrelevant_search = _points(Event.IRRELEVANT_SEARCH, "A search returns none of them.")
    repeated_action = _points(Event.REPEATED_ACTION, "Added to each search after the first.")
    correct_verdict = _points(Event.CORRECT_VERDICT, "The verdict is the key's.")
    near_miss = _points(Event.NEAR_MISS, "Label for Remove or Allow, or the reverse.")
    wrong_verdict = _points(Event.WRONG_VERDICT, "Any other verdict.")
    precedent_retrieved = _points(
        Event.PRECEDENT_RETRIEVED, "At the verdict: a relevant precedent was retrieved."
    )
    clause_cited = _points(Event.CLAUSE_CITED, "At the verdict: the right clause is cited.")
    missing_reason = _points(Event.MISSING_REASON, "At the verdict: the reason is blank.")
    out_of_steps = _points(Event.OUT_OF_STEPS, "The last step is not a verdict.")
    max_steps = models.PositiveSmallIntegerField(
        default=_DEFAULT.max_steps,
        validators=[MinValueValidator(2), MaxValueValidator(50)],
        help_text="Searches and the verdict together.",
    )

    objects = Published["Rubric"]()

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def numbers(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in vars(_DEFAULT)}


class CaseSetQuerySet(models.QuerySet["CaseSet"]):
    def playable(self) -> "CaseSetQuerySet":
        cases = Case.objects.for_practice().filter(case_set=models.OuterRef("pk"))
        return self.filter(models.Exists(cases)).order_by("pk")

    def visible_to(self, user: User) -> "CaseSetQuerySet":
        """Those whose page they may open."""
        return self.all() if may_see_cases(user) else self.filter(for_exams=False, retired=False)


class CaseSet(models.Model):
    name = models.CharField(max_length=200)
    slug = models.SlugField(unique=True)
    description = models.TextField(blank=True)
    task = models.CharField(max_length=16, choices=task_choices, default="review")
    policy = models.ForeignKey(Policy, models.PROTECT, related_name="sets")
    rubric = models.ForeignKey(
        Rubric, models.PROTECT, related_name="sets", help_text="Only review uses it."
    )
    labels = models.JSONField(default=list, blank=True)
    ordinal = models.BooleanField(
        "ordered labels", default=False, help_text="They run from the mildest to the most severe."
    )
    allowed_labels = models.JSONField(default=list, blank=True)
    multi_label = models.BooleanField(
        "several labels",
        default=False,
        db_default=False,
        help_text="A post can have any number of the labels, or none.",
    )
    prevalence = models.FloatField(
        null=True,
        blank=True,
        validators=_SHARE,
        help_text="The share of your real queue that needs action, such as 0.01.",
    )
    max_error = models.FloatField(
        "highest error",
        default=0.05,
        db_default=0.05,
        validators=_SHARE,
        help_text="The share of wrong answers that you accept from a model that decides alone.",
    )
    target_accuracy = models.FloatField(
        default=0.95,
        db_default=0.95,
        validators=_SHARE,
        help_text="The share of real decisions that should be right. Scorecards show it.",
    )
    # How its last file of ratings was read, which the next such file needs.
    import_mapping = models.JSONField(default=dict, db_default={}, editable=False)
    labelled_by = models.CharField(
        max_length=16,
        choices=Labeller,
        default=Labeller.PEOPLE,
        help_text="Who wrote the answer keys. Shown wherever results are.",
    )
    independent_key = models.BooleanField(
        default=False,
        db_default=False,
        help_text="None of the people who decide this set helped to make its answer keys. The "
        "comparison may then open with accuracy, and not with agreement.",
    )
    is_public = models.BooleanField(
        "public", default=False, help_text="Agents without a token may play it, if any may."
    )
    for_exams = models.BooleanField(
        "kept for exams",
        default=False,
        db_default=False,
        help_text=_FOR_EXAMS.format("Its cases are"),
    )
    retired = models.BooleanField(default=False, help_text="No new run can be started on it.")
    created_by = models.ForeignKey(
        User, models.SET_NULL, null=True, editable=False, related_name="+"
    )
    # Replaced whenever a case changes, which tells every process to list them again.
    cases_stamp = models.UUIDField(default=uuid.uuid4, editable=False)

    objects = Published.from_queryset(CaseSetQuerySet)()

    class Meta:
        ordering = ["name"]
        verbose_name = "set"

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("set", args=[self.slug])

    @property
    def game(self) -> "Game":
        return game_of(self.task).for_set(self)


class CaseQuerySet(models.QuerySet["Case"]):
    def not_retired(self) -> "CaseQuerySet":
        """Includes the cases of a retired set, since the set can be brought back."""
        return self.filter(retired=False)

    def live(self) -> "CaseQuerySet":
        return self.not_retired().filter(case_set__retired=False, revision__isnull=False)

    def for_practice(self) -> "CaseQuerySet":
        """Those that may be dealt outside an assigned exam."""
        free = self.live().filter(for_exams=False, case_set__for_exams=False)
        return free.exclude(pk__in=in_assigned_exams())


class Case(models.Model):
    """The working copy. Players are dealt its current `revision`."""

    case_set = models.ForeignKey(CaseSet, models.CASCADE, related_name="cases", verbose_name="set")
    key = models.CharField(
        "id",
        max_length=200,
        blank=True,
        help_text="A new record without one gets the next free number.",
    )
    difficulty = models.CharField(max_length=8, choices=Difficulty, default=Difficulty.EASY)
    verdict = models.CharField(
        max_length=LONGEST_VERDICT,
        choices=Verdict,
        blank=True,
        help_text="Without a verdict the case is played ungraded, to collect labels.",
    )
    clause = models.ForeignKey(Clause, models.PROTECT, null=True, blank=True, related_name="cases")
    deciding_precedent = models.ForeignKey(
        Precedent,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="decides",
        help_text="Shown in the feedback. A search that finds it is relevant.",
    )
    other_precedents = models.ManyToManyField(
        Precedent,
        blank=True,
        related_name="bears_on",
        verbose_name="other relevant precedents",
        help_text="A search that finds one of these is relevant too.",
    )
    explanation = models.TextField(blank=True)
    # Each [position, verdict, clause] that a curator has given, whoever labelled the set.
    curated_answers = models.JSONField(default=list, db_default=[], editable=False)
    # Imported columns by name, for slicing results. Those that players see are on the post too.
    metadata = models.JSONField(default=dict, blank=True, editable=False)
    own_precedent = models.ForeignKey(
        Precedent,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="made_from",
        verbose_name="precedent made from this case",
        help_text="It would give the answer away, so a search on this case never returns it.",
    )
    for_exams = models.BooleanField(
        "kept for exams", default=False, db_default=False, help_text=_FOR_EXAMS.format("It is")
    )
    retired = models.BooleanField(default=False, help_text="No longer dealt. Its history stays.")
    revision = models.ForeignKey(
        "CaseRevision", models.SET_NULL, null=True, editable=False, related_name="+"
    )

    objects = Published.from_queryset(CaseQuerySet)()

    class Meta:
        ordering = ["case_set_id", "key"]
        verbose_name = "review case"
        constraints = [models.UniqueConstraint(fields=["case_set", "key"], name="case_key")]
        # The desk asks which difficulties each set has, and would read a whole set to find none.
        indexes = [models.Index(fields=["case_set", "difficulty"], name="case_difficulties")]

    def __str__(self) -> str:
        return self.key

    def clean(self) -> None:
        """Django's own check that an id is free looks only at published cases."""
        same = {"case_set": self.case_set_id, "key": self.key}
        if Case._base_manager.filter(**same).exists() and not Case.objects.filter(**same).exists():
            raise ValidationError(
                f"An import is adding a case with the id {self.key}. Use another."
            )

    def labeller_of(self, verdict: str, clause: str, position: int = 0) -> str:
        """Who gave this answer, which may be that of any revision."""
        is_curated = [position, verdict, clause] in self.curated_answers
        return Labeller.PEOPLE if is_curated else self.case_set.labelled_by


class TriageCase(Case):
    """Gives the admin a separate form for cases whose keys are on their posts."""

    class Meta:
        proxy = True


class LabelCase(Case):
    """Gives the admin a separate form for cases whose `verdict` is one of their set's labels."""

    class Meta:
        proxy = True


class Image(models.Model):
    """Named by its content and never changed, so that a revision can refer to it."""

    digest = models.CharField(max_length=64, primary_key=True)
    content_type = models.CharField(max_length=32)
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()
    content = models.BinaryField()

    def __str__(self) -> str:
        return self.digest


class Post(models.Model):
    case = models.ForeignKey(Case, models.CASCADE, related_name="posts")
    position = models.PositiveSmallIntegerField(default=0)
    text = models.TextField()
    sensitive = models.CharField(max_length=16, choices=Sensitivity, blank=True)
    similar_post_count = models.PositiveIntegerField(default=0)
    image = models.ForeignKey(
        Image, models.PROTECT, null=True, editable=False, related_name="+", db_index=False
    )
    # Shown to players. Imported columns are under `fields`, as [name, value] pairs.
    metadata = models.JSONField(default=dict)
    # In a task that has queues, this post's part of the key.
    answer_key = models.JSONField(null=True, editable=False)

    objects = OfPublishedCases["Post"]()

    class Meta:
        ordering = ["case_id", "position", "pk"]

    def __str__(self) -> str:
        return sensitive_label(self.sensitive) or self.text[:60]


class CaseRevision(models.Model):
    """A case as it stood after one edit. Never changed."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="revisions")
    number = models.PositiveIntegerField()
    difficulty = models.CharField(max_length=8, choices=Difficulty)
    # A list of {text, sensitive, similar_post_count, metadata}, with `image`, a digest, if any.
    posts = models.JSONField()
    # Read it with the game's `key.parse`. Null for an ungraded case.
    answer_key = models.JSONField(null=True)
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    objects = OfPublishedCases["CaseRevision"]()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["case", "number"], name="revision_number")]

    def __str__(self) -> str:
        return f"revision {self.number}"


class StarterLoad(models.Model):
    """Marks a part of the starter library as loaded, so that it is never loaded over edits."""

    name = models.SlugField(unique=True)
    loaded_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name
