import pytest

from moderation.models import CaseSet
from tests.moderation.importing.loading import load
from tests.moot.api.conftest import api  # noqa: F401

ROWS = """id,text,key,sensitive
a,Buy <b>now</b>,spam,
b,Lunch at noon?,fine,
c,A gory scene,spam,violence
d,No key yet,,
"""


@pytest.fixture
def mine(rhea):
    """A set that the researcher imported."""
    load(ROWS, set="mine", id="id", answer="key", sensitive="sensitive", by=rhea)
    return CaseSet.objects.get(slug="mine")
