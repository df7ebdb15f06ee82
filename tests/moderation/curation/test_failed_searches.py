from datetime import timedelta

from django.utils import timezone

from moderation import disclosures, runs, secrecy
from moderation.models import Step
from moot.retention.erasing import erase
from players.models import Player
from precedents.search.models import FailedSearch
from tests.support.cast import act, begin, search

PAGE = "/admin/precedents/failedsearch/"


def listed(curator):
    rows = curator.get(PAGE).context["rows"]
    return [(row.failure.query, row.failure.times, row.found, row.wanted) for row in rows]


def test_lists_searches_that_missed_by_how_often_and_names_nobody(curator, ana, ben, case):
    search(begin(ana, case), "rodents")
    search(begin(ben, case), " Rodents")
    search(begin(ana, case), "turnip <b>")
    assert listed(curator) == [
        ("rodents", 2, [], ["P-001"]),
        ("turnip <b>", 1, ["P-003"], ["P-001"]),
    ]
    page = curator.get(PAGE).text
    assert "turnip &lt;b&gt;" in page
    assert ">ana<" not in page


def test_a_search_that_worked_a_repeat_of_it_and_a_verdict_are_not_failures(curator, ana, case):
    episode = search(search(begin(ana, case), "vermin"), "vermin")
    act(episode, "remove_content", query="rodents")
    assert listed(curator) == []


def test_a_search_leaves_the_list_once_it_works(curator, ana, case):
    search(begin(ana, case), "rodents")
    curator.post("/admin/precedents/synonymgroup/add/", {"words": "rodent, vermin"})
    assert listed(curator) == []


def test_the_library_page_counts_each_persons_empty_search_once(curator, ana, signed_in, policy):
    client = signed_in(ana)
    for query in [{"q": "rodents"}, {"q": "rodents"}, {"q": "vermin", "clause": "spam"}]:
        client.get("/precedents/", query)
    assert listed(curator) == [("rodents", 1, [], [])]
    assert FailedSearch.objects.count() == 1


def test_an_exams_searches_wait_until_it_is_closed(curator, ana, case):
    episode = search(begin(ana, case, mode="exam"), "rodents")
    assert listed(curator) == []
    runs.close_run(run=episode.run)
    assert len(listed(curator)) == 1


def test_a_case_in_an_assigned_exam_is_left_out_meanwhile(curator, ana, ben, case):
    search(begin(ana, case), "rodents")
    seal = secrecy.seal(case_set=case.case_set, cases=[case.pk], sitters=[ben], team=None)
    assert listed(curator) == []
    secrecy.lift(seal)
    assert len(listed(curator)) == 1


def test_reading_it_counts_as_seeing_the_key(curator, cleo, ana, case):
    search(begin(ana, case), "rodents")
    assert not disclosures.may_have_seen(cleo.pk, case.pk, 0)
    curator.get(PAGE)
    assert disclosures.may_have_seen(cleo.pk, case.pk, 0)


def test_old_searches_and_agents_are_left_out(curator, ana, ben, case):
    search(begin(ana, case), "rodents")
    Step.objects.update(taken_at=timezone.now() - timedelta(days=31))
    search(begin(ben, case), "rodents")
    Player.objects.filter(user=ben).update(user=None, kind=Player.Kind.AGENT)
    assert listed(curator) == []


def test_erasing_a_person_removes_theirs(curator, ana, signed_in, case):
    search(begin(ana, case), "rodents")
    signed_in(ana).get("/precedents/", {"q": "Ana Smith"})
    assert len(listed(curator)) == 2
    erase(ana.player)
    assert listed(curator) == []
    assert not FailedSearch.objects.exists()


def test_it_is_for_curators(ana, signed_in):
    assert signed_in(ana).get(PAGE, follow=True).status_code == 403
