"""Keeps this release's data for later ones to open: `python -m tests.releases.make [FOLDER]`."""

import json
import lzma
import os
import sys
import tempfile
import zipfile
from pathlib import Path

import django

import moot


def make(folder, scratch):
    from django.core.management import call_command
    from django.db import connection

    from moderation.curation import starter_parts
    from moderation.models import StarterLoad
    from moot.backups.writing import back_up
    from tests.releases import contents, world

    call_command("migrate", verbosity=0)
    # Marked as loaded, and left out, which keeps the files small.
    StarterLoad.objects.bulk_create(StarterLoad(name=name) for name in starter_parts.pending())
    facts = {**world.build(), "rows": contents.row_counts()}
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "facts.json").write_text(json.dumps(facts, indent=2, sort_keys=True) + "\n")
    with zipfile.ZipFile(folder / "exports.zip", "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in contents.exports().items():
            file.writestr(name, content)
    back_up(folder / "backup.zip")
    with connection.cursor() as cursor:
        cursor.execute("VACUUM INTO %s", [str(scratch / "copy.db")])
    (folder / "moot.db.xz").write_bytes(lzma.compress((scratch / "copy.db").read_bytes()))


if __name__ == "__main__":
    for name in list(os.environ):
        if name.startswith("MOOT_") or name in {"DATABASE_URL", "REDIS_URL", "API_BASE_URL"}:
            del os.environ[name]
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(MOOT_DATA_DIR=scratch, DJANGO_SETTINGS_MODULE="moot.settings")
        django.setup()
        from django.test.utils import setup_test_environment

        setup_test_environment()
        target = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent / moot.__version__
        make(target, Path(scratch))
    print(target)
