"""Imports a few lines of CSV, and reads back what was stored."""

import tempfile
from pathlib import Path

import pytest
from django.apps import apps
from django.core.exceptions import ValidationError

from moderation.importing.importer import import_file
from moderation.importing.mapping import Mapping
from moderation.models import Case, Decision
from moot.lib import tables

WIDE = """id,text,topic,key,ana,ben,bot
1,Win a prize now,ads,spam,spam,spam,spam
2,Lunch at noon?,chat,fine,fine,spam,unsure
3,Cheap pills here,ads,,spam,,fine
"""
KEYED = {"id": "id", "answer": "key"}
RATED = {**KEYED, "raters": ["ana", "ben"], "models": ["bot"]}
POLICY = """# House rules

Be kind.

## 1. Spam

No adverts.

## 2. Small talk

Chat is welcome.
"""


def load(content, *, by=None, dry_run=False, on_progress=lambda *_: None, **fields):
    content = content if isinstance(content, bytes) else content.encode()
    if not content.startswith(b"{"):
        fields = {"text": "text", **fields}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "upload"
        path.write_bytes(content)
        mapping = Mapping(**{"set": "team", **fields})
        return import_file(path, mapping, by=by, dry_run=dry_run, on_progress=on_progress)


def sample(name):
    return (Path(__file__).parent / "files" / name).read_bytes()


def read_table(path, **how):
    return tables.read_table(path, tables.Reading(**how))


def refusal(content, **fields):
    """What it says, having stored nothing."""
    before = everything()
    with pytest.raises(ValidationError) as raised:
        load(content, **fields)
    assert everything() == before
    return "\n".join(raised.value.messages)


def everything():
    labels = ("moderation", "precedents", "players")
    models = [model for label in labels for model in apps.get_app_config(label).get_models()]
    return {model: list(model.objects.order_by("pk").values()) for model in models}


def case(key, slug="team"):
    return Case.objects.get(case_set__slug=slug, key=key)


def decisions(*fields, **filters):
    ordered = Decision.objects.filter(**filters).order_by("case__key", "player__name", "attempt")
    return list(ordered.values_list(*fields))
