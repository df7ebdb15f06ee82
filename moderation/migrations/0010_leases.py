from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("moderation", "0009_case_difficulties"),
    ]

    operations = [
        migrations.AddField(
            model_name="import",
            name="claim",
            field=models.UUIDField(null=True),
        ),
        migrations.AddField(
            model_name="import",
            name="claimed_until",
            field=models.DateTimeField(null=True),
        ),
    ]
