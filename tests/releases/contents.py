"""What a Moot holds, in forms that can be compared."""

import json

from django.apps import apps

from moderation.importing import set_file
from moderation.models import CaseSet
from research.comparison.snapshots import compare
from research.exports.formats import FORMATS
from research.exports.rows import Reader
from research.exports.selection import Selection
from simulation.batches.training_data import training_files
from simulation.live import records
from simulation.logs.files import as_json
from simulation.logs.models import ShareLog
from simulation.logs.services import network_of
from simulation.models import Batch, Simulation

NOT_BACKED_UP = {
    "django_session",
    "axes_accessattempt",
    "research_snapshot",
    "research_trial",
    "lib_submission",
    "lib_stagedrange",
}


def models():
    every = apps.get_models(include_auto_created=True)
    return {model._meta.db_table: model for model in every if not model._meta.proxy}


def row_counts():
    return {table: model._base_manager.count() for table, model in models().items()}


def rows():
    return {
        table: list(model._base_manager.order_by("pk").values())
        for table, model in models().items()
    }


def comparison(case_set):
    return compare(case_set).model_dump_json(exclude={"computed_at"})


def exports():
    """The bytes of every file that Moot gives out, by name."""
    files = {
        f"decisions.{each.suffix}": b"".join(each.write(Reader().batches(Selection().decisions())))
        for each in FORMATS.values()
    }
    for case_set in CaseSet.objects.all():
        files[f"{case_set.slug}.set.json"] = b"".join(set_file.dump(case_set))
        files[f"{case_set.slug}.comparison.json"] = comparison(case_set).encode()
    for log in ShareLog.objects.all():
        network = network_of(log, window=log.window, min_shared=log.min_shared)
        found = json.loads("".join(as_json(network, log.notes)))
        del found["caveat"]  # A later release may reword it.
        files[f"log-{log.pk}.json"] = json.dumps(found).encode()
    folders = {
        str(each.pk): records.episode_files([each]) for each in Simulation.objects.finished()
    }
    for batch in Batch.objects.all():
        folders[f"batch-{batch.pk}"] = training_files(batch, min_f1=0, test_share=0)
    for folder, found in folders.items():
        files |= {f"{folder}/{name}": "".join(pieces).encode() for name, pieces in found}
    return files
