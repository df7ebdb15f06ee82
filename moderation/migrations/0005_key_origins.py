from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("moderation", "0004_exams_and_images"),
    ]

    operations = [
        migrations.AddField(
            model_name="case",
            name="curated_answers",
            field=models.JSONField(db_default=[], default=list, editable=False),
        ),
        migrations.AddField(
            model_name="caseset",
            name="independent_key",
            field=models.BooleanField(
                db_default=False,
                default=False,
                help_text="None of the people who decide this set helped to make its answer keys. The comparison may then open with accuracy, and not with agreement.",
            ),
        ),
        migrations.AlterField(
            model_name="case",
            name="difficulty",
            field=models.CharField(
                choices=[("easy", "Easy"), ("medium", "Medium"), ("hard", "Hard")],
                default="easy",
                max_length=8,
            ),
        ),
    ]
