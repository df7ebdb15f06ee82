"""A task that overrides nothing has its cases edited on the plain admin page."""

import pytest

from moderation.games.registry import TASKS, game_of
from moderation.models import Case
from tests.support.cast import edit, make_set


@pytest.fixture
def alerts(policy, monkeypatch):
    monkeypatch.setitem(TASKS, "urgency", "tests.moderation.games.urgency.game.Urgency")
    yield make_set(policy, "alerts", task="urgency")
    game_of.cache_clear()


def test_a_new_tasks_case_is_added_listed_and_corrected(curator, alerts, case_set):
    curation = alerts.game.curation
    form = {"case_set": alerts.pk, "difficulty": "easy", "text": "At your door.", "label": "now"}
    add = curation.admin_url("add")
    assert "Use one of: never, today, now." in curator.post(add, form | {"label": "soon"}).text
    assert "Select a valid choice" in curator.post(add, form | {"case_set": case_set.pk}).text
    assert curator.post(add, form).status_code == 302
    assert "U-001" in curator.get(curation.admin_url("changelist")).text

    edit(curator, curation.model.objects.get(), label="Today")
    revision = Case.objects.get().revision
    assert (revision.number, revision.answer_key["verdict"]) == (2, "today")
