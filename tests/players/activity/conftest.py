import pytest

from players.activity.models import Activity
from tests.moot.api.conftest import api  # noqa: F401


@pytest.fixture
def new_entries(db):
    """Gives those since it was last called, as (kind, actor, subject, via), and keeps the last."""
    seen = set()

    def since():
        found = list(Activity.objects.exclude(pk__in=seen).order_by("pk"))
        seen.update(each.pk for each in found)
        since.last = found[-1] if found else None
        return [(each.kind, each.actor, each.subject, each.via) for each in found]

    return since
