import uuid

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import moderation.models.history


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("players", "0001_initial"),
        ("precedents", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Rubric",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200, unique=True)),
                (
                    "relevant_search",
                    models.FloatField(
                        default=0.15,
                        help_text="A search returns a precedent that the key lists.",
                        validators=[
                            django.core.validators.MinValueValidator(-1),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                (
                    "irrelevant_search",
                    models.FloatField(
                        default=-0.1,
                        help_text="A search returns none of them.",
                        validators=[
                            django.core.validators.MinValueValidator(-1),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                (
                    "repeated_action",
                    models.FloatField(
                        default=-0.2,
                        help_text="Added to each search after the first.",
                        validators=[
                            django.core.validators.MinValueValidator(-1),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                (
                    "correct_verdict",
                    models.FloatField(
                        default=0.5,
                        help_text="The verdict is the key's.",
                        validators=[
                            django.core.validators.MinValueValidator(-1),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                (
                    "near_miss",
                    models.FloatField(
                        default=-0.15,
                        help_text="Label for Remove or Allow, or the reverse.",
                        validators=[
                            django.core.validators.MinValueValidator(-1),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                (
                    "wrong_verdict",
                    models.FloatField(
                        default=-0.3,
                        help_text="Any other verdict.",
                        validators=[
                            django.core.validators.MinValueValidator(-1),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                (
                    "precedent_retrieved",
                    models.FloatField(
                        default=0.15,
                        help_text="At the verdict: a relevant precedent was retrieved.",
                        validators=[
                            django.core.validators.MinValueValidator(-1),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                (
                    "clause_cited",
                    models.FloatField(
                        default=0.1,
                        help_text="At the verdict: the right clause is cited.",
                        validators=[
                            django.core.validators.MinValueValidator(-1),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                (
                    "missing_reason",
                    models.FloatField(
                        default=-0.05,
                        help_text="At the verdict: the reason is blank.",
                        validators=[
                            django.core.validators.MinValueValidator(-1),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                (
                    "out_of_steps",
                    models.FloatField(
                        default=-0.3,
                        help_text="The last step is not a verdict.",
                        validators=[
                            django.core.validators.MinValueValidator(-1),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                (
                    "max_steps",
                    models.PositiveSmallIntegerField(
                        default=8,
                        help_text="Searches and the verdict together.",
                        validators=[
                            django.core.validators.MinValueValidator(2),
                            django.core.validators.MaxValueValidator(50),
                        ],
                    ),
                ),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="StarterLoad",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.SlugField(unique=True)),
                ("loaded_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Case",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "key",
                    models.CharField(
                        blank=True,
                        help_text="A new record without one gets the next free number.",
                        max_length=200,
                        verbose_name="id",
                    ),
                ),
                (
                    "difficulty",
                    models.CharField(
                        choices=[("easy", "Easy"), ("medium", "Medium"), ("hard", "Hard")],
                        default="medium",
                        max_length=8,
                    ),
                ),
                (
                    "verdict",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("remove_content", "Remove"),
                            ("allow_content", "Allow"),
                            ("add_warning_label", "Label"),
                            ("uphold_removal", "Uphold"),
                            ("overturn_removal", "Overturn"),
                            ("escalate", "Escalate"),
                        ],
                        help_text="Without a verdict the case is played ungraded, to collect labels.",
                        max_length=100,
                    ),
                ),
                ("explanation", models.TextField(blank=True)),
                (
                    "retired",
                    models.BooleanField(
                        default=False, help_text="No longer dealt. Its history stays."
                    ),
                ),
                (
                    "clause",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="cases",
                        to="precedents.clause",
                    ),
                ),
                (
                    "deciding_precedent",
                    models.ForeignKey(
                        blank=True,
                        help_text="Shown in the feedback. A search that finds it is relevant.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="decides",
                        to="precedents.precedent",
                    ),
                ),
                (
                    "other_precedents",
                    models.ManyToManyField(
                        blank=True,
                        help_text="A search that finds one of these is relevant too.",
                        related_name="bears_on",
                        to="precedents.precedent",
                        verbose_name="other relevant precedents",
                    ),
                ),
                (
                    "own_precedent",
                    models.ForeignKey(
                        blank=True,
                        help_text="It would give the answer away, so a search on this case never returns it.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="made_from",
                        to="precedents.precedent",
                        verbose_name="precedent made from this case",
                    ),
                ),
            ],
            options={
                "verbose_name": "review case",
                "ordering": ["case_set_id", "key"],
            },
        ),
        migrations.CreateModel(
            name="TriageCase",
            fields=[],
            options={
                "proxy": True,
                "indexes": [],
                "constraints": [],
            },
            bases=("moderation.case",),
        ),
        migrations.CreateModel(
            name="CaseRevision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                (
                    "difficulty",
                    models.CharField(
                        choices=[("easy", "Easy"), ("medium", "Medium"), ("hard", "Hard")],
                        max_length=8,
                    ),
                ),
                ("posts", models.JSONField()),
                ("answer_key", models.JSONField(null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "case",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="revisions",
                        to="moderation.case",
                    ),
                ),
                (
                    "created_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="case",
            name="revision",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="moderation.caserevision",
            ),
        ),
        migrations.CreateModel(
            name="CaseSet",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("slug", models.SlugField(unique=True)),
                ("description", models.TextField(blank=True)),
                (
                    "task",
                    models.CharField(
                        choices=[("review", "Review"), ("triage", "Triage")],
                        default="review",
                        max_length=16,
                    ),
                ),
                (
                    "labelled_by",
                    models.CharField(
                        choices=[("people", "People"), ("model", "A model")],
                        default="people",
                        help_text="Who wrote the answer keys. Shown wherever results are.",
                        max_length=16,
                    ),
                ),
                (
                    "is_public",
                    models.BooleanField(
                        default=False,
                        help_text="Agents without a token may play it, if any may.",
                        verbose_name="public",
                    ),
                ),
                (
                    "retired",
                    models.BooleanField(
                        default=False, help_text="No new run can be started on it."
                    ),
                ),
                ("cases_stamp", models.UUIDField(default=uuid.uuid4, editable=False)),
                (
                    "policy",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="sets",
                        to="precedents.policy",
                    ),
                ),
                (
                    "rubric",
                    models.ForeignKey(
                        help_text="Triage has fixed points instead.",
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="sets",
                        to="moderation.rubric",
                    ),
                ),
            ],
            options={
                "verbose_name": "set",
                "ordering": ["name"],
            },
        ),
        migrations.AddField(
            model_name="case",
            name="case_set",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="cases",
                to="moderation.caseset",
                verbose_name="set",
            ),
        ),
        migrations.CreateModel(
            name="Episode",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=moderation.models.history._ordered_uuid,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("position", models.PositiveIntegerField(null=True)),
                ("rubric", models.JSONField()),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("finished", "Finished"),
                            ("skipped", "Skipped"),
                            ("abandoned", "Abandoned"),
                            ("failed", "Failed"),
                        ],
                        default="open",
                        max_length=16,
                    ),
                ),
                ("step_count", models.PositiveSmallIntegerField(default=0)),
                ("score", models.FloatField(null=True)),
                ("started_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("ended_at", models.DateTimeField(null=True)),
                (
                    "case",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="episodes",
                        to="moderation.case",
                    ),
                ),
                (
                    "policy_version",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="precedents.policyversion",
                    ),
                ),
                (
                    "revision",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="moderation.caserevision",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveSmallIntegerField(default=0)),
                ("attempt", models.PositiveIntegerField()),
                ("action", models.CharField(blank=True, max_length=100)),
                ("details", models.JSONField(default=dict)),
                ("clause", models.CharField(blank=True, max_length=50)),
                ("reason", models.TextField(blank=True)),
                ("confidence", models.FloatField(null=True)),
                ("expected", models.CharField(blank=True, max_length=100)),
                ("expected_clause", models.CharField(blank=True, max_length=50)),
                ("deciding_precedent", models.JSONField(null=True)),
                ("correct", models.BooleanField(null=True)),
                ("error", models.CharField(blank=True, max_length=32)),
                ("score", models.FloatField(null=True)),
                ("breakdown", models.JSONField(default=dict)),
                ("seconds", models.FloatField(null=True)),
                ("decided_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "case",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="decisions",
                        to="moderation.case",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="decisions",
                        to="players.player",
                    ),
                ),
                (
                    "episode",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="decisions",
                        to="moderation.episode",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Post",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveSmallIntegerField(default=0)),
                ("text", models.TextField()),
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
                    ),
                ),
                ("similar_post_count", models.PositiveIntegerField(default=0)),
                ("metadata", models.JSONField(default=dict)),
                ("answer_key", models.JSONField(editable=False, null=True)),
                (
                    "case",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="posts",
                        to="moderation.case",
                    ),
                ),
            ],
            options={
                "ordering": ["case_id", "position", "pk"],
            },
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "mode",
                    models.CharField(
                        choices=[("practice", "Practice"), ("exam", "Exam")],
                        default="practice",
                        max_length=8,
                    ),
                ),
                (
                    "difficulty",
                    models.CharField(
                        blank=True,
                        choices=[("easy", "Easy"), ("medium", "Medium"), ("hard", "Hard")],
                        max_length=8,
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=100)),
                ("plan", models.JSONField(default=list)),
                ("started_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("closed_at", models.DateTimeField(blank=True, null=True)),
                (
                    "case_set",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="runs",
                        to="moderation.caseset",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="runs",
                        to="players.player",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="episode",
            name="run",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="episodes",
                to="moderation.run",
            ),
        ),
        migrations.CreateModel(
            name="Step",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
                ("action", models.JSONField()),
                ("precedents", models.JSONField(default=list)),
                ("points", models.JSONField(default=list)),
                ("reward", models.FloatField(null=True)),
                ("taken_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "episode",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="steps",
                        to="moderation.episode",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.AddConstraint(
            model_name="caserevision",
            constraint=models.UniqueConstraint(fields=("case", "number"), name="revision_number"),
        ),
        migrations.AddConstraint(
            model_name="case",
            constraint=models.UniqueConstraint(fields=("case_set", "key"), name="case_key"),
        ),
        migrations.AddIndex(
            model_name="decision",
            index=models.Index(
                fields=["case", "player", "position", "attempt"], name="decision_attempts"
            ),
        ),
        migrations.AddConstraint(
            model_name="decision",
            constraint=models.UniqueConstraint(fields=("episode", "position"), name="one_decision"),
        ),
        migrations.AddConstraint(
            model_name="run",
            constraint=models.UniqueConstraint(
                condition=models.Q(("name", ""), _negated=True),
                fields=("player", "case_set", "name"),
                name="run_name",
            ),
        ),
        migrations.AddConstraint(
            model_name="episode",
            constraint=models.UniqueConstraint(fields=("run", "position"), name="episode_position"),
        ),
        migrations.AddConstraint(
            model_name="step",
            constraint=models.UniqueConstraint(fields=("episode", "number"), name="step_number"),
        ),
    ]
