from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("moderation", "0008_fingerprint_stored_posts"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="case",
            index=models.Index(fields=["case_set", "difficulty"], name="case_difficulties"),
        ),
    ]
