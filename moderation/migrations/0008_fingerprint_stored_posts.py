"""Fingerprints every wording of every post that was stored before 0.2.0."""

from typing import Any

from django.db import migrations

from moderation import fingerprints

_AT_ONCE = 5000


def _fingerprint(apps: Any, schema_editor: Any) -> None:
    revisions = apps.get_model("moderation", "CaseRevision").objects.order_by("pk")
    last = 0
    while rows := list(revisions.filter(pk__gt=last).values_list("pk", "case", "posts")[:_AT_ONCE]):
        for write in fingerprints.recording((case, posts) for _, case, posts in rows):
            write()
        last = rows[-1][0]


class Migration(migrations.Migration):
    dependencies = [("moderation", "0007_fingerprints_and_disclosures")]

    operations = [migrations.RunPython(_fingerprint, migrations.RunPython.noop)]
