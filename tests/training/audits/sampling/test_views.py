from datetime import UTC, date, datetime

from django.urls import reverse

from moderation import runs
from tests.support.cast import label
from tests.training.audits.weeks import week
from training.audits.auditing.services import start
from training.audits.sampling.forms import usual_settings
from training.audits.sampling.services import draw
from training.models import Audit, Draw, Frame

NEW = "/sets/queue/audits/new/"
FORM = {"size": 50, "by": "player", "since": "2026-03-02", "until": "2026-03-08"}


def test_a_lead_is_told_the_precision_and_then_draws_last_weeks_audit(load, curator, ana):
    case_set = load(week(1, each=2).rows)
    assert "Draw the first one" in curator.get("/sets/queue/audits/").text
    form = curator.get(NEW).context["form"]
    assert (form["since"].value(), form["until"].value()) == (date(2026, 3, 2), date(2026, 3, 8))
    assert [name for name, _ in form.fields["by"].choices] == ["player", "action", "group", "queue"]

    said = curator.get(NEW, FORM, headers={"HX-Request": "true"}).text
    assert "The sample is 50 of the 80 cases that 40 people decided." in said
    assert not Audit.objects.exists()

    page = curator.post(NEW, FORM | {"auditors": "ana"}, follow=True)
    audit = case_set.audits.get()
    assert (audit.name, audit.draws.count(), audit.auditors.get()) == ("2026-W10", 50, ana)
    assert "2 Mar 2026 to 8 Mar 2026" in page.text
    # From a second tab.
    assert "already has an audit named “2026-W10”" in curator.post(NEW, FORM).text

    load(week(2, each=1).rows)
    usual = usual_settings(case_set)
    assert (usual["since"], usual["size"], usual["auditors"]) == (date(2026, 3, 9), 50, [ana])


def test_deleting_an_audit_keeps_the_cases_and_is_for_leads(load, curator, ana, signed_in):
    case_set = load(week(1, each=1).rows)
    audit = draw(case_set=case_set, name="Oops", size=5, until=date(2026, 3, 8))
    assert audit.until == datetime(2026, 3, 9, tzinfo=UTC)
    delete = reverse("delete-audit", args=["queue", audit.pk])
    moderator = signed_in(ana)
    for address in ("/sets/queue/audits/", NEW, audit.get_absolute_url(), delete):
        assert moderator.get(address).status_code == 403
    assert moderator.post(delete).status_code == 403

    audit.auditors.add(ana)
    run = start(audit=audit, user=ana)
    label(runs.next_episode(run=run), "fine")

    assert "Keep it" in curator.get(delete).text
    assert "has been deleted" in curator.post(delete, follow=True).text
    assert (Draw.objects.count(), Frame.objects.count(), case_set.cases.count()) == (0, 0, 40)
    assert ana.player.decisions.count() == 1
    for address in ("/", run.get_absolute_url()):
        assert moderator.get(address, follow=True).status_code == 200
