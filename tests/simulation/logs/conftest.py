import json
import shutil

import pytest

from simulation.logs.models import uploads
from tests.support.commands import command


@pytest.fixture(autouse=True)
def own_uploads():
    yield
    shutil.rmtree(uploads(), ignore_errors=True)


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (path := tmp_path / "log.csv").write_text(text, encoding="utf-8")
        return path

    return save


@pytest.fixture
def found_in(saved):
    """The command's JSON for a log's text."""
    return lambda text, *flags: json.loads(
        command("coordination", saved(text), "--json", *flags)[0]
    )
