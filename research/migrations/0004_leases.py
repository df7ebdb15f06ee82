from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("research", "0003_blocked_calls"),
    ]

    operations = [
        migrations.AddField(
            model_name="snapshot",
            name="claim",
            field=models.UUIDField(null=True),
        ),
    ]
