import shutil
from io import StringIO

import pytest
from django.core.management import call_command

from moderation.models.imports import uploads


def command(*arguments):
    """Returns what it wrote to standard output and to standard error."""
    out, err = StringIO(), StringIO()
    call_command(*map(str, arguments), stdout=out, stderr=err)
    return out.getvalue(), err.getvalue()


@pytest.fixture(autouse=True)
def own_uploads():
    yield
    shutil.rmtree(uploads(), ignore_errors=True)
