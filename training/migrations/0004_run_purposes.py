from typing import Any

from django.db import migrations


def _name_purposes(apps: Any, schema_editor: Any) -> None:
    runs = apps.get_model("moderation", "Run").objects
    runs.filter(attempt__isnull=False).update(purpose="assignment")
    runs.filter(drill__isnull=False).update(purpose="drill")


class Migration(migrations.Migration):
    dependencies = [
        ("moderation", "0012_run_purpose"),
        ("training", "0003_apply_the_rules_on_keys"),
    ]

    operations = [migrations.RunPython(_name_purposes, migrations.RunPython.noop)]
