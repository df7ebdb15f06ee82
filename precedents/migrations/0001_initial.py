import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Policy",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("slug", models.SlugField(unique=True)),
                ("summary", models.TextField(blank=True, help_text="Shown above the clauses.")),
                (
                    "labelled_by",
                    models.CharField(
                        choices=[("people", "People"), ("model", "A model")],
                        default="people",
                        max_length=16,
                        verbose_name="written by",
                    ),
                ),
                ("library_stamp", models.UUIDField(default=uuid.uuid4, editable=False)),
            ],
            options={
                "verbose_name_plural": "policies",
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Tag",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=60, unique=True)),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Clause",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "key",
                    models.SlugField(help_text="How agents and exports name it. It never changes."),
                ),
                ("title", models.CharField(max_length=200)),
                ("text", models.TextField()),
                ("keywords", models.JSONField(blank=True, default=list)),
                (
                    "position",
                    models.PositiveSmallIntegerField(default=100, help_text="Lower comes first."),
                ),
                (
                    "retired",
                    models.BooleanField(default=False, help_text="Left out of later versions."),
                ),
                (
                    "policy",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="clauses",
                        to="precedents.policy",
                    ),
                ),
            ],
            options={
                "ordering": ["policy_id", "position", "pk"],
            },
        ),
        migrations.CreateModel(
            name="PolicyVersion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("name", models.CharField(max_length=200)),
                ("summary", models.TextField(blank=True)),
                ("clauses", models.JSONField()),
                (
                    "published_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, verbose_name="published"
                    ),
                ),
                (
                    "policy",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="versions",
                        to="precedents.policy",
                    ),
                ),
                (
                    "published_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["policy_id", "-number"],
            },
        ),
        migrations.AddField(
            model_name="policy",
            name="current",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="precedents.policyversion",
            ),
        ),
        migrations.CreateModel(
            name="Precedent",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "key",
                    models.SlugField(
                        blank=True,
                        help_text="A new record without one gets the next free number.",
                        verbose_name="id",
                    ),
                ),
                ("content", models.TextField(help_text="The post that was decided.")),
                (
                    "context",
                    models.TextField(
                        blank=True, help_text="Where it appeared, and what else mattered."
                    ),
                ),
                (
                    "sensitive",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("hate", "Hateful language"),
                            ("harassment", "Personal abuse"),
                            ("violence", "Violence and threats"),
                            ("graphic", "Injury and death"),
                            ("self_harm", "Self-harm"),
                            ("sexual", "Sexual content"),
                        ],
                        max_length=16,
                        verbose_name="sensitive as",
                    ),
                ),
                (
                    "decision",
                    models.CharField(
                        choices=[
                            ("remove_content", "Remove"),
                            ("allow_content", "Allow"),
                            ("add_warning_label", "Label"),
                            ("uphold_removal", "Uphold"),
                            ("overturn_removal", "Overturn"),
                            ("escalate", "Escalate"),
                        ],
                        max_length=100,
                    ),
                ),
                ("reason", models.TextField()),
                (
                    "labelled_by",
                    models.CharField(
                        choices=[("people", "People"), ("model", "A model")],
                        default="people",
                        max_length=16,
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("draft", "Draft"),
                            ("published", "Published"),
                            ("superseded", "Superseded"),
                            ("retired", "Retired"),
                        ],
                        default="draft",
                        help_text="Only a published precedent is found by a search.",
                        max_length=16,
                    ),
                ),
                (
                    "clause",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="precedents",
                        to="precedents.clause",
                    ),
                ),
                (
                    "policy",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="precedents",
                        to="precedents.policy",
                    ),
                ),
                (
                    "superseded_by",
                    models.ForeignKey(
                        blank=True,
                        help_text="The successor takes this one's place in every answer key.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="supersedes",
                        to="precedents.precedent",
                    ),
                ),
                (
                    "tags",
                    models.ManyToManyField(
                        blank=True, related_name="precedents", to="precedents.tag"
                    ),
                ),
            ],
            options={
                "ordering": ["policy_id", "key"],
            },
        ),
        migrations.AddConstraint(
            model_name="clause",
            constraint=models.UniqueConstraint(fields=("policy", "key"), name="clause_key"),
        ),
        migrations.AddConstraint(
            model_name="policyversion",
            constraint=models.UniqueConstraint(fields=("policy", "number"), name="version_number"),
        ),
        migrations.AddConstraint(
            model_name="precedent",
            constraint=models.UniqueConstraint(fields=("policy", "key"), name="precedent_key"),
        ),
        migrations.AddConstraint(
            model_name="precedent",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("status", "superseded"), ("superseded_by__isnull", False)),
                    models.Q(
                        models.Q(("status", "superseded"), _negated=True),
                        ("superseded_by__isnull", True),
                    ),
                    _connector="OR",
                ),
                name="superseded_has_successor",
                violation_error_message="Choose the precedent that supersedes this one.",
            ),
        ),
    ]
