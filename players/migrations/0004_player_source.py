from typing import Any

from django.db import migrations, models

# The key of `identity` that only this source has. Erasing a person keeps "imported" and "owner".
_SOURCES = {
    "imported": "import",
    "model": "model",
    "baseline": "baseline",
    "detector": "detector",
    "owner": "token",
    "anonymous": "anonymous",
}


def store_sources(apps: Any, schema_editor: Any) -> None:
    players = apps.get_model("players", "Player").objects
    for key, source in _SOURCES.items():
        players.filter(identity__has_key=key).update(source=source)


class Migration(migrations.Migration):
    dependencies = [
        ("players", "0003_teams"),
    ]

    operations = [
        migrations.AddField(
            model_name="player",
            name="source",
            field=models.CharField(
                choices=[
                    ("account", "Account"),
                    ("import", "Import"),
                    ("model", "Model"),
                    ("baseline", "Baseline"),
                    ("detector", "Detector"),
                    ("token", "Token"),
                    ("anonymous", "Anonymous"),
                ],
                default="account",
                max_length=16,
            ),
        ),
        migrations.RunPython(store_sources, migrations.RunPython.noop),
    ]
