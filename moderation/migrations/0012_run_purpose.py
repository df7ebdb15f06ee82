from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("moderation", "0011_tasks_from_the_registry"),
    ]

    operations = [
        migrations.AddField(
            model_name="run",
            name="purpose",
            field=models.CharField(
                choices=[("assignment", "Assignment"), ("drill", "Drill")],
                db_default="",
                default="",
                max_length=16,
            ),
        ),
    ]
