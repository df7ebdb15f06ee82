import csv
import io
import re

import pytest
from django.test import Client
from django.urls import reverse

from moderation import secrecy
from moderation.models import Disclosure
from players.models import Player
from players.people import tokens
from tests.training.audits.auditing import review
from tests.training.audits.scorecards.conftest import decided
from training.audits.auditing import services
from training.audits.scorecards.chart import chart_of
from training.audits.scorecards.results import Row

PAGE, CASES, FILE = (f"/sets/queue/audits/scorecard/{end}" for end in ("", "cases/", "download/"))
ROUTE = "/api/v1/sets/queue/scorecard"


def names(response):
    return [line.row.name for line in response.context["page"]]


def rows_in(response):
    return list(csv.DictReader(io.StringIO(b"".join(response).decode("utf-8-sig"))))


def test_a_lead_sorts_searches_downloads_and_follows_numbers(queue, curator, cleo):
    few = decided("=cmd()", 2, "fine", "<b>South")
    queue.load(decided("max", 10) + decided("mia", 10, "fine") + few)
    assert "Draw an audit" in curator.get(PAGE).text
    queue.settle(queue.draw())
    page = curator.get(PAGE)
    assert names(page) == ["mia", "max", "=cmd()"]
    assert "<b>South" not in page.text
    assert names(curator.get(PAGE, {"sort": "-accuracy"})) == ["max", "mia", "=cmd()"]
    assert names(curator.get(PAGE, {"q": "SOUTH"})) == ["=cmd()"]
    assert [(row["kind"], row["name"], row["accuracy"]) for row in rows_in(curator.get(FILE))] == [
        ("overall", "", "0.4545"),
        ("player", "'=cmd()", "0.0"),
        ("player", "max", "1.0"),
        ("player", "mia", "0.0"),
    ]
    links = re.findall(rf'href="({CASES}\?group=%3C[^"]*clause[^"]*)"', page.text)
    behind = curator.get(links[0].replace("&amp;", "&"))
    assert {row[1].case.key for row in behind.context["rows"]} == {"=cmd()-1", "=cmd()-0"}
    assert Disclosure.objects.filter(user=cleo).count() == 2

    assert "from 1 to 100" in curator.post(PAGE, {"target": "nan"}).text
    saved = curator.post(PAGE, {"target": "20.5"}, follow=True)
    assert "meets the target of 20.5%" in saved.text
    for query in ({"during": "soon"}, {"sort": "x"}, {"player": "9" * 30}, {"group": "\0"}):
        assert curator.get(PAGE, query).status_code == 400


def test_a_moderator_sees_only_their_own(queue, uneven, ana, ben, signed_in):
    queue.settle(uneven)
    headers = {"Authorization": f"Bearer {tokens.issue(user=ana, name='t', scope='full')}"}
    review.link("mia", ana)
    browser, rest = signed_in(ana), Client(headers=headers)
    assert f"{PAGE}?player={ana.player.pk}" in browser.get(reverse("training")).text
    page = browser.get(PAGE).text
    assert "0.0% (0.0 to 30.8) of your decisions" in page
    assert "North" not in page
    assert [row["name"] for row in rows_in(browser.get(FILE, {"by": "group"}))] == ["", "South"]
    card = rest.get(ROUTE).json()
    assert ([row["name"] for row in card["rows"]], card["overall"]["decisions"]) == (["ana"], 20)
    assert rest.get(ROUTE, {"group": "North"}).json()["rows"] == []
    assert "None of your decisions is here" in signed_in(ben).get(PAGE).text

    other = {"player": Player.objects.get(name="max").pk}
    refused = [browser.get(PAGE, other), browser.get(FILE, other), rest.get(ROUTE, other)]
    refused += [browser.get(CASES), browser.post(PAGE, {"target": 1})]
    secrecy.seal(case_set=queue.case_set, cases=[uneven.draws.first().case_id], sitters=[ana])
    refused += [browser.get(PAGE), browser.get(FILE), rest.get(ROUTE)]
    assert {each.status_code for each in refused} == {403}


def test_an_auditor_is_not_shown_cases_that_they_have_yet_to_decide(queue, curator, cleo, ana):
    queue.load(decided("max", 1) + decided("mia", 2, "fine"))
    queue.settle(audit := queue.draw(auditors=[cleo]))
    page = curator.get(CASES)
    assert not page.context["rows"]
    assert "3 cases are hidden" in page.text
    services.set_auditors(audit=audit, people=[cleo, ana], by=cleo)
    taken = review.work(audit, ana)  # Which she can no longer be dealt.
    page = curator.get(CASES)
    assert {row[1].case.key for row in page.context["rows"]} == taken
    assert "1 case is hidden" in page.text


@pytest.mark.parametrize(("vendors", "plots"), [(3, 1), (10, 10)])
def test_the_chart_breaks_at_a_week_with_no_audit(vendors, plots):
    figures = {"accuracy": 0.9, "interval": (0.8, 1)}
    rows = [
        Row.model_construct(id=at, name=str(at), period=week, **figures)
        for at in range(vendors)
        for week in ("2026-W53", "2027-W01", "2027-W03")
    ]
    chart = chart_of(rows, 0.95)
    series = chart.plots[-1][-1]
    assert (len(chart.plots), chart.target) == (plots, "25.00")
    assert [len(each) for each in (series.dots, series.bands, series.ranges)] == [3, 1, 1]


def test_a_set_of_real_decisions_leads_to_an_audit(queue, curator):
    queue.load(decided("max", 2))
    assert curator.get("/sets/queue/").context["overview"].next.action == "Draw an audit"
    queue.draw()
    assert curator.get("/sets/queue/").context["overview"].next.address == "/sets/queue/audits/"
