from datetime import UTC, datetime

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.utils import timezone

from moot import environment
from moot.lib.forms.times import LocalTimeField
from players.models import Sensitivity, User
from players.people import tokens
from tests.support.cast import begin, make_case
from training.models import Assignment

NEW = "/training/assignments/new/"


def live_in(user, zone):
    User.objects.filter(pk=user.pk).update(time_zone=zone)


@pytest.mark.parametrize(
    ("name", "advice"),
    [("Europe/Berlim", "Europe/Berlin"), ("new york", "America/New_York"), ("../x", "such as")],
)
def test_a_wrong_zone_is_refused_with_a_suggestion(monkeypatch, name, advice):
    monkeypatch.setenv("MOOT_TIME_ZONE", name)
    with pytest.raises(ImproperlyConfigured, match=f"MOOT_TIME_ZONE.*{advice}"):
        environment.time_zone()


def test_a_due_date_is_typed_and_shown_in_each_persons_zone(
    settings, case, curator, cleo, ana, signed_in
):
    settings.TIME_ZONE = "Asia/Kolkata"
    covered = dict.fromkeys(Sensitivity.values, "cover")
    curator.post("/account/", covered | {"time_zone": "Europe/Berlin"})
    assert "Due (Europe/Berlin)" in curator.get(NEW).text
    fields = {"case_set": "drill", "length": 1, "mode": "practice", "people": [ana.pk]}
    fields |= {"attempt_limit": 1, "pass_mark": 80}
    for due, cause in [("2035-03-25T02:30", "does not exist"), ("2035-10-28T02:30", "twice")]:
        assert cause in curator.post(NEW, fields | {"due_at": due}).text
    path = curator.post(NEW, fields | {"due_at": "2035-07-01T22:00"}).url
    assert Assignment.objects.get().due_at == datetime(2035, 7, 1, 20, tzinfo=UTC)
    assert "1 Jul 2035, 22:00 (Europe/Berlin)" in (page := curator.get(path).text)
    assert "Due (Europe/Berlin)" in curator.get("/training/assignments/").text
    assert 'value="2035-07-01T22:00"' in page
    assert timezone.get_current_timezone_name() == "Asia/Kolkata"
    assert "2 Jul 2035, 01:30 (Asia/Kolkata)" in signed_in(ana).get(path).text
    assert "2 Jul, 01:30 (Asia/Kolkata)" in signed_in(ana).get("/").text


def test_a_remembered_fragment_is_not_shown_in_anothers_zone(case_set, ana, ben, signed_in):
    case = make_case(case_set, timestamp="2026-01-05 23:00Z")
    live_in(ana, "Asia/Tokyo")
    for user, shown in [(ana, "6 Jan 2026, 08:00 JST"), (ben, "5 Jan 2026, 23:00 UTC")]:
        assert shown in signed_in(user).get(begin(user, case).get_absolute_url()).text


@pytest.mark.parametrize("hour", [0, 1, 2])
def test_a_stored_time_survives_an_edit_when_the_clocks_go_back(hour):
    field, stored = LocalTimeField(), datetime(2026, 10, 25, hour, 30, tzinfo=UTC)
    with timezone.override("Europe/Berlin"):
        assert field.clean(field.widget.format_value(field.prepare_value(stored))) == stored


def test_rest_stays_in_utc(settings, case, ana, signed_in):
    settings.TIME_ZONE = "Asia/Tokyo"
    live_in(ana, "America/Lima")
    run, secret = begin(ana, case).run, tokens.issue(user=ana, name="a", scope="full")
    found = signed_in(ana).get("/api/v1/runs", headers={"Authorization": f"Bearer {secret}"})
    started = found.json()["items"][0]["started_at"]
    assert (started[:19], started[-1]) == (run.started_at.isoformat()[:19], "Z")
