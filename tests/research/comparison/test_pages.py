"""The page, the cases behind its numbers, and large sets in the background."""

import html
import re
from datetime import timedelta

import pytest
from django.utils import timezone

from moderation.curation.services import cases_changed
from research.comparison import snapshots
from research.comparison.choices import Choices
from research.comparison.jobs import ComparisonJob
from research.comparison.snapshots import compare
from research.models import Evaluation, Snapshot
from tests.research.comparison.rated import make_study, rate
from tests.support.cast import act, begin, make_case

PAGE, POLL = "/research/sets/labels/", {"HX-Request": "true"}


@pytest.fixture
def study(policy):
    return make_study(policy)


@pytest.fixture
def client(rhea, signed_in):
    return signed_in(rhea)


@pytest.mark.parametrize("path", [PAGE, f"{PAGE}cases/", "/research/infonet/"])
def test_only_researchers_may_look(study, client, cleo, signed_in, path):
    assert client.get(path).status_code == 200
    assert signed_in(cleo).get(path).status_code == 403
    assert signed_in(cleo).get(path, headers=POLL).status_code == 403


def test_each_count_leads_to_that_many_cases(study, client):
    assert f'href="{PAGE}"' in client.get(PAGE.removeprefix("/research")).text
    page = client.get(PAGE, {"by": "topic"}).text
    count = (
        r"(?:See all |disagree on |\d+% <small>)?(\d+)(?:</small>| cases| invalid| failed call)?"
    )
    links = dict(re.findall(rf'href="({PAGE}cases/[^"]+)">{count}</a>', page))
    kinds = set(re.findall(r"show=(\w+)", " ".join(links)))
    assert kinds >= {"over", "under", "invalid", "failed", "better", "divided", "split", "disputed"}
    one_of_each_kind = {re.sub(r"=(\d+|[abc])\b", "", link): link for link in links}
    for link in one_of_each_kind.values():
        number = links[link]
        assert client.get(html.unescape(link)).context["page"].paginator.count == int(number), link


def test_the_cases_show_reasons_as_text_with_the_wrong_ones_first(study, client):
    robo = compare(study).against_people[0].player
    response = client.get(f"{PAGE}cases/", {"player": robo, "show": "graded"})
    right = [each.answers[-1].correct for each in response.context["examples"]]
    assert right == [False] * 14 + [True] * 6
    for words in ("It is &lt;b&gt;plain", "I guess so.", "No idea", "Page 1 of 3"):
        assert words in response.text
    sure = client.get(f"{PAGE}cases/", {"player": robo, "confidence": 0.9, "show": "wrong"})
    assert [each.case_id for each in sure.context["examples"]] == ["L0036", "L0039"]
    assert "<i>" not in client.get(PAGE, {"by": "topic"}).text


def test_a_sensitive_post_is_covered(ana, client, case_set):
    act(begin(ana, make_case(case_set, sensitive="hate")), "escalate")
    assert '<details class="cover"' in client.get("/research/sets/drill/cases/").text


def test_bad_choices_are_explained(study, client):
    for query in ("by=colour", "key=old", "epsilon=much", "epsilon=2"):
        assert client.get(f"{PAGE}?{query}").status_code == 400
    for query in ("player=0", "show=differ", "by=x&value=99", "confidence=nan", "action=%00"):
        response = client.get(f"{PAGE}cases/?{query}")
        assert response.status_code == 200
        assert response.context["form"].errors


def test_with_no_people_the_page_offers_the_baselines_not_yet_run(client, case):
    page = client.get("/research/sets/drill/").text
    assert "import the ratings" in page
    form = re.search(
        r'<form method="post" action="/sets/drill/runs/new/".*?</form>', page, re.DOTALL
    )[0]
    fields = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', form))
    client.post("/sets/drill/runs/new/", {**fields, "agent": "majority"})
    assert Evaluation.objects.get().run.player.name == "majority"
    assert client.get("/research/sets/drill/").context["baselines"] == [
        "random",
        "nearest-precedent",
    ]


@pytest.fixture
def sent(monkeypatch):
    """Makes every set large, and collects the jobs that are woken."""
    woken = []
    monkeypatch.setattr(snapshots, "LARGE", 10)
    monkeypatch.setattr(ComparisonJob, "wake", woken.append)
    return woken


def test_a_large_set_is_worked_out_once_in_the_background(study, client, sent, monkeypatch):
    with monkeypatch.context() as small:
        small.setattr(snapshots, "LARGE", 1000)
        direct = compare(study, Choices(by="topic", epsilon=0.2)).model_dump(
            exclude={"computed_at"}
        )
    assert all("in the background" in client.get(PAGE).text for _ in range(3))
    assert sent == [study.pk]
    assert client.get(f"{PAGE}?first", headers=POLL).status_code == 204
    assert client.get(f"{PAGE}cases/").url == PAGE
    ComparisonJob(study.pk).work()
    assert client.get(f"{PAGE}?first", headers=POLL)["HX-Refresh"]

    monkeypatch.setattr(snapshots, "load", None)
    ComparisonJob(study.pk).work()
    assert not Snapshot.objects.get().failed
    shown = client.get(PAGE, {"by": "topic", "epsilon": 0.2}).context["comparison"]
    assert shown.model_dump(exclude={"computed_at"}) == direct
    assert compare(study).computed_at == shown.computed_at
    assert "<h2>15 cases<" in client.get(f"{PAGE}cases/?show=split").text
    assert sent == [study.pk]


def test_a_stale_comparison_says_so_until_it_is_renewed(study, client, sent):
    client.get(PAGE), ComparisonJob(study.pk).work()
    rate(study, "dev", "abc")
    stale = client.get(PAGE)
    assert (stale.context["comparison"].humans.raters, len(sent)) == (3, 2)
    assert "The set has changed since" in stale.text
    ComparisonJob(study.pk).work()
    assert "Newer figures are ready" in client.get(PAGE, headers=POLL).text
    assert "The set has changed since" not in client.get(PAGE).text
    rate(study, "eve", "abc")
    assert compare(study).humans.raters == 5
    assert not client.get(PAGE).context["renewing"]


def test_the_stamp_follows_edits_and_exams(ana, case):
    stamps = [snapshots.stamp_of(case.case_set)]
    exam = act(begin(ana, case, case, mode="exam"), "escalate").run
    for change in (lambda: None, lambda: cases_changed(case.case_set_id), exam.save):
        exam.closed_at = timezone.now()
        change()
        stamps.append(snapshots.stamp_of(case.case_set))
    assert len(set(stamps)) == 4


def test_a_dead_workers_job_is_swept_up_and_a_failure_is_shown(study, client, sent, monkeypatch):
    client.get(PAGE)
    for minutes, total in [(1, 1), (-1, 2)]:
        Snapshot.objects.update(claimed_until=timezone.now() + timedelta(minutes=minutes))
        ComparisonJob.wake_unattended()
        assert len(sent) == total
    monkeypatch.setattr(snapshots, "load", None)
    ComparisonJob(study.pk).work()
    assert "The comparison failed" in client.get(f"{PAGE}?first", headers=POLL).text
