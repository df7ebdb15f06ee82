import uuid
from collections.abc import Collection
from functools import cached_property
from typing import Any

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from moot.lib.writes.staging import Published
from players.models import Sensitivity, User
from precedents.cases import cases

LONGEST_VERDICT = 10_500  # Room for all of a set's labels at once.


class Labeller(models.TextChoices):
    PEOPLE = "people", "People"
    MODEL = "model", "A model"


class Verdict(models.TextChoices):
    REMOVE = "remove_content", "Remove"
    ALLOW = "allow_content", "Allow"
    LABEL = "add_warning_label", "Label"
    UPHOLD = "uphold_removal", "Uphold"
    OVERTURN = "overturn_removal", "Overturn"
    ESCALATE = "escalate", "Escalate"


_NAMES = dict(Verdict.choices)


def verdict_name(verdict: str, labels: Collection[str] = ()) -> str:
    """Of a precedent's decision. `labels` are the set's own, each of which is its own name."""
    return verdict if verdict in labels else str(_NAMES.get(verdict, verdict))


def sensitive_label(category: str) -> str:
    """What stands for a sensitive post in a record's name, which is shown with no cover."""
    return f"Sensitive: {Sensitivity(category).label.lower()}" if category else ""


def decision_choices(policies: "models.QuerySet[Policy]") -> list[tuple[str, str]]:
    """What a precedent may decide: a verdict, or a label of a set under one of these policies."""
    labels = cases().decisions_under(policies)
    decisions = dict.fromkeys([*Verdict.values, *labels])
    return [(each, verdict_name(each, labels)) for each in decisions]


class Policy(models.Model):
    """With its clauses, the working copy. Players see only the `current` published version."""

    name = models.CharField(max_length=200)
    slug = models.SlugField(unique=True)
    summary = models.TextField(blank=True, help_text="Shown above the clauses.")
    labelled_by = models.CharField(
        "written by", max_length=16, choices=Labeller, default=Labeller.PEOPLE
    )
    current = models.ForeignKey(
        "PolicyVersion", models.SET_NULL, null=True, editable=False, related_name="+"
    )
    created_by = models.ForeignKey(
        User, models.SET_NULL, null=True, editable=False, related_name="+"
    )
    # Replaced whenever a precedent changes, which tells every process to index them again.
    library_stamp = models.UUIDField(default=uuid.uuid4, editable=False)

    objects = Published["Policy"]()

    class Meta:
        ordering = ["name"]
        verbose_name_plural = "policies"

    def __str__(self) -> str:
        """The published name, so that no page shows players one that is still being edited."""
        return self.current.name if self.current else self.name

    @property
    def next_number(self) -> int:
        return self.current.published_number + 1 if self.current else 1

    @cached_property
    def labels(self) -> list[str]:
        return cases().labels_under(Policy.objects.filter(pk=self.pk))


class Clause(models.Model):
    policy = models.ForeignKey(Policy, models.CASCADE, related_name="clauses")
    key = models.SlugField(help_text="How agents and exports name it. It never changes.")
    title = models.CharField(max_length=200)
    text = models.TextField()
    keywords = models.JSONField(default=list, blank=True)
    position = models.PositiveSmallIntegerField(default=100, help_text="Lower comes first.")
    retired = models.BooleanField(default=False, help_text="Left out of later versions.")

    objects = Published["Clause"]()

    policy_suffix = ""  # An annotation, by which the admin's pickers name its policy.

    class Meta:
        ordering = ["policy_id", "position", "pk"]
        constraints = [models.UniqueConstraint(fields=["policy", "key"], name="clause_key")]

    def __str__(self) -> str:
        return self.title + self.policy_suffix


class PolicyVersionQuerySet(models.QuerySet["PolicyVersion"]):
    def published(self) -> "PolicyVersionQuerySet":
        return self.filter(number__isnull=False)


class PolicyVersion(models.Model):
    """A policy as it was published, or as a draft that a model was given. Never changed."""

    policy = models.ForeignKey(Policy, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField(null=True)  # A draft has none.
    # The published version that a draft began from.
    based_on = models.ForeignKey("self", models.CASCADE, null=True, related_name="+")
    name = models.CharField(max_length=200)
    summary = models.TextField(blank=True)
    # A list of {key, title, text, keywords}.
    clauses = models.JSONField()
    published_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    published_at = models.DateTimeField("published", default=timezone.now)

    objects = Published.from_queryset(PolicyVersionQuerySet)()

    class Meta:
        ordering = ["policy_id", "-number"]
        constraints = [models.UniqueConstraint(fields=["policy", "number"], name="version_number")]

    def __str__(self) -> str:
        return f"{self.name}, " + ("draft" if self.is_draft else f"version {self.number}")

    @property
    def is_draft(self) -> bool:
        return self.number is None

    @property
    def published_number(self) -> int:
        assert self.number is not None, "A draft has no number."
        return self.number

    @property
    def previous(self) -> "PolicyVersion | None":
        return self.policy.versions.filter(number=self.published_number - 1).first()

    @property
    def short_name(self) -> str:
        return "draft" if self.is_draft else f"v{self.number}"

    @cached_property
    def in_full(self) -> str:
        clauses = (f"[{each['key']}] {each['title']}: {each['text']}" for each in self.clauses)
        # A draft keeps its version's heading, so that only the rewording can change an answer.
        heading = f"{self.name}, version {(self.based_on or self).number}"
        return "\n\n".join(filter(None, [heading, self.summary, *clauses]))

    def clause(self, key: str) -> dict[str, Any] | None:
        return next((clause for clause in self.clauses if clause["key"] == key), None)

    @cached_property
    def titles(self) -> dict[str, str]:
        return {clause["key"]: clause["title"] for clause in self.clauses}

    def title_of(self, key: str) -> str:
        return self.titles.get(key, key)


class SeenVersion(models.Model):
    """This person has opened the version's page, or the page of what it changed."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    version = models.ForeignKey(PolicyVersion, models.CASCADE, related_name="seen")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "version"], name="seen_once")]

    def __str__(self) -> str:
        return f"seen version {self.pk}"


class Tag(models.Model):
    name = models.CharField(max_length=60, unique=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class PrecedentQuerySet(models.QuerySet["Precedent"]):
    def live(self) -> "PrecedentQuerySet":
        return self.filter(status=Precedent.Status.PUBLISHED)


class Precedent(models.Model):
    class Status(models.TextChoices):
        DRAFT = "draft"
        PUBLISHED = "published"
        SUPERSEDED = "superseded"
        RETIRED = "retired"

    policy = models.ForeignKey(Policy, models.PROTECT, related_name="precedents")
    key = models.SlugField(
        "id", blank=True, help_text="A new record without one gets the next free number."
    )
    content = models.TextField(help_text="The post that was decided.")
    context = models.TextField(blank=True, help_text="Where it appeared, and what else mattered.")
    sensitive = models.CharField("sensitive as", max_length=16, choices=Sensitivity, blank=True)
    decision = models.CharField(max_length=LONGEST_VERDICT)  # One of `decision_choices`.
    clause = models.ForeignKey(Clause, models.PROTECT, related_name="precedents")
    reason = models.TextField()
    tags = models.ManyToManyField(Tag, blank=True, related_name="precedents")
    labelled_by = models.CharField(max_length=16, choices=Labeller, default=Labeller.PEOPLE)
    status = models.CharField(
        max_length=16,
        choices=Status,
        default=Status.DRAFT,
        help_text="Only a published precedent is found by a search.",
    )
    superseded_by = models.ForeignKey(
        "self",
        models.PROTECT,
        null=True,
        blank=True,
        related_name="supersedes",
        help_text="The successor takes this one's place in every answer key.",
    )

    policy_suffix = ""  # As a clause's.

    objects = PrecedentQuerySet.as_manager()

    class Meta:
        ordering = ["policy_id", "key"]
        constraints = [
            models.UniqueConstraint(fields=["policy", "key"], name="precedent_key"),
            models.CheckConstraint(
                condition=Q(status="superseded", superseded_by__isnull=False)
                | (~Q(status="superseded") & Q(superseded_by__isnull=True)),
                name="superseded_has_successor",
                violation_error_message="Choose the precedent that supersedes this one.",
            ),
        ]

    def __str__(self) -> str:
        label = sensitive_label(self.sensitive)
        content = " ".join((f"({label}) {self.reason}" if label else self.content).split())
        return f"{self.key} {content[:60]}{'…' if len(content) > 60 else ''}{self.policy_suffix}"

    def get_absolute_url(self) -> str:
        return reverse("precedent", args=[self.policy.slug, self.key])

    def as_shown(self) -> dict[str, str]:
        """What a player sees of it, which is also what an episode keeps."""
        version = self.policy.current
        return {
            "case_id": self.key,
            "content": self.content,
            "context": self.context,
            "decision": self.decision,
            "reason": self.reason,
            "policy_clause": self.clause.key,
            "clause_title": version.title_of(self.clause.key) if version else self.clause.title,
            "sensitive": self.sensitive,
            "labelled_by": self.labelled_by,
        }


import precedents.search.models  # noqa: E402, F401  (Django loads only this module of an app.)
