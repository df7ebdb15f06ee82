from typing import Any

from django.db import migrations, models


def count_replies(apps: Any, schema_editor: Any) -> None:
    simulations = apps.get_model("simulation", "Simulation").objects
    with_a_model = models.Q(adversary__isnull=False) | models.Q(player__identity__has_key="model")
    for pk in list(
        simulations.filter(with_a_model, status="finished").values_list("pk", flat=True)
    ):
        simulation = simulations.get(pk=pk)
        moves = simulation.reveal.moves
        simulation.reply_counts = {
            "reviews": simulation.reviews.count(),
            "unparsed": simulation.reviews.exclude(unparsed="").count(),
            "blocked": 0,
            "moves": len(moves),
            "unparsed_moves": sum(bool(move["unparsed"]) for move in moves),
            "blocked_moves": 0,
        }
        simulation.save(update_fields=["reply_counts"])


class Migration(migrations.Migration):
    dependencies = [
        ("simulation", "0002_repeated_requests"),
    ]

    operations = [
        migrations.AddField(
            model_name="review",
            name="blocked",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="review",
            name="thinking",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="simulation",
            name="call_warning",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="simulation",
            name="reply_counts",
            field=models.JSONField(null=True),
        ),
        migrations.AlterField(
            model_name="batch",
            name="status",
            field=models.CharField(
                choices=[
                    ("running", "Running"),
                    ("finished", "Finished"),
                    ("cancelled", "Cancelled"),
                    ("stopped", "Stopped"),
                    ("deleted", "Deleted"),
                ],
                default="running",
                max_length=16,
            ),
        ),
        migrations.AlterField(
            model_name="simulation",
            name="status",
            field=models.CharField(
                choices=[
                    ("running", "Running"),
                    ("paused", "Paused"),
                    ("waiting", "At a review"),
                    ("finished", "Finished"),
                    ("stopped", "Stopped"),
                    ("abandoned", "Abandoned"),
                    ("deleted", "Deleted"),
                ],
                default="running",
                max_length=16,
            ),
        ),
        migrations.AlterField(
            model_name="update",
            name="status",
            field=models.CharField(
                choices=[
                    ("running", "Running"),
                    ("paused", "Paused"),
                    ("waiting", "At a review"),
                    ("finished", "Finished"),
                    ("stopped", "Stopped"),
                    ("abandoned", "Abandoned"),
                    ("deleted", "Deleted"),
                ],
                max_length=16,
            ),
        ),
        migrations.RunPython(count_replies, migrations.RunPython.noop),
    ]
