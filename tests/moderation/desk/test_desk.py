import re

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from moderation import runs
from moderation.models import Decision, Episode, Rubric, Run, Step
from tests.support.cast import APPEAL, EXPLANATION, act, begin, edit, make_case, make_set, search

HTMX = {"HX-Request": "true"}
UNGRADED = {"verdict": "", "clause": "", "deciding_precedent": ""}


@pytest.fixture
def desk(ana, signed_in):
    return signed_in(ana)


def send(client, episode, do, **fields):
    return client.post(episode.get_absolute_url(), {"do": do, **fields}, headers=HTMX)


def words(response):
    return " ".join(re.sub(r"<[^>]+>", "", response.text).split())


def test_a_run_can_be_played_without_scripts(desk, case):
    start = {"case_set": "drill", "difficulty": "easy", "mode": "practice", "length": 10}
    url = desk.post("/desk/", start).url
    found = desk.post(url, {"do": "search", "query": "vermin", "steps": 0}, follow=True)
    assert "+0.15 relevant" in words(found)
    assert "These precedents disagree" in words(found)
    assert "Another search scores −0.05 if it finds a relevant precedent, −0.30" in words(found)
    verdict = {"do": "decide", "verdict": "add_warning_label", "clause": "hate", "reason": "Nasty"}
    feedback = words(desk.post(url, verdict, follow=True))
    for expected in [
        "Near miss · 0.25",
        "You chose Label; the answer is Remove under “Hateful attacks”",
        "Wrong remedy",
        EXPLANATION,
        "+0.15 relevant search−0.15 near miss+0.15 precedent in hand+0.10 right clause",
        "The rule on hate.",
        "Deciding precedent P-001",
    ]:
        assert expected in feedback
    assert "Mean score0.25" in words(desk.post(url, {"do": "next"}, follow=True))
    assert "1 of 1 0.25" in words(desk.get("/desk/runs/"))


def test_an_appeal_has_its_own_verdicts(desk, ana, case_set):
    episode = begin(ana, make_case(case_set, **APPEAL, verdict="uphold_removal"))
    page = desk.get(episode.get_absolute_url()).text
    offered = re.findall(r'name="verdict" value="(\w+)"', page)
    assert offered == ["uphold_removal", "overturn_removal", "escalate"]
    assert send(desk, episode, "decide", verdict="remove_content").status_code == 422


def test_a_repeated_verdict_gives_the_first_result_back(desk, ana, case):
    episode = begin(ana, case)
    send(desk, episode, "decide", verdict="remove_content", reason="hate")
    again = words(send(desk, episode, "decide", verdict="allow_content", reason="Second thoughts"))
    assert "The first result stands" in again
    assert "Correct · 0.60" in again
    assert "Second thoughts" in again
    send(desk, episode, "skip")
    assert Decision.objects.get().action == "remove_content"
    assert Episode.objects.get().status == "finished"


def test_a_repeated_search_is_scored_once_and_a_stale_one_keeps_its_text(desk, ana, case):
    episode = begin(ana, case)
    for _ in range(2):
        send(desk, episode, "search", query="vermin", steps=0)
    assert "was not sent" in send(desk, episode, "search", query="turnip", steps=0).text
    stale = {"do": "search", "query": "turnip", "steps": 0}
    assert 'value="turnip"' in desk.post(episode.get_absolute_url(), stale).text
    assert Step.objects.count() == 1


def test_a_repeated_skip_skips_one_case_and_hides_its_key(desk, ana, case):
    episode = begin(ana, case, make_case(case.case_set), make_case(case.case_set))
    for _ in range(2):
        assert "case 2 of 3" in send(desk, episode, "skip").text
    runs.close_run(run=episode.run)
    for each in Episode.objects.all():
        assert EXPLANATION not in desk.get(each.get_absolute_url()).text
    assert not Decision.objects.exists()


@pytest.mark.parametrize(
    ("do", "fields", "message", "kept"),
    [
        ("decide", {"reason": "My reason"}, "Choose a verdict.", "My reason"),
        ("decide", {"verdict": "escalate", "reason": "é" * 5001}, "is 5,000", "é" * 5001),
        (
            "decide",
            {"verdict": "escalate", "clause": "x", "reason": "Mine"},
            "valid choice",
            "Mine",
        ),
        ("decide", {"verdict": "escalate", "confidence": "nan"}, "valid choice", "checked"),
        ("search", {"query": "x" * 1001, "steps": 0}, "is 1,000", "8 steps left"),
        ("search", {"query": "  ", "steps": 0}, "Type a few words", "8 steps left"),
    ],
)
def test_bad_input_is_explained_and_kept(desk, ana, case, do, fields, message, kept):
    response = send(desk, begin(ana, case), do, **fields)
    assert response.status_code == 422
    assert message in response.text
    assert kept in response.text
    assert not Step.objects.exists()


def test_a_line_break_counts_as_one_character(desk, ana, case):
    send(desk, begin(ana, case), "decide", verdict="escalate", reason="a\r\n" * 2499 + "bc")
    assert len(Decision.objects.get().reason) == 5000


def test_an_oversized_form_is_refused_with_the_limit(desk, ana, case):
    response = send(desk, begin(ana, case), "decide", reason="x" * 3_000_000)
    assert (response.status_code, response.text) == (413, "A form may hold at most 2.5\xa0MB.")


def test_a_signed_out_request_gets_a_message_and_not_the_sign_in_page(ana, case):
    response = send(Client(), begin(ana, case), "decide", verdict="escalate")
    assert response.status_code == 401
    assert "signed out" in response.text


def test_a_difficulty_with_no_cases_says_so(desk, case):
    start = {"case_set": "drill", "difficulty": "hard", "mode": "exam", "length": 5}
    assert "has no hard case" in desk.post("/desk/", start).text
    assert not Run.objects.exists()


def test_model_labelled_keys_are_marked_wherever_they_are_shown(desk, ana, policy):
    episode = act(begin(ana, make_case(make_set(policy, labelled_by="model"))), "escalate")
    pages = ["/", "/desk/", "/desk/runs/", episode.run.get_absolute_url()]
    for url in [*pages, episode.get_absolute_url()]:
        assert "Model-labelled" in desk.get(url).text


def test_a_verdict_costs_the_same_queries_however_much_is_stored(desk, ana, case):
    def queries(searches):
        episode = begin(ana, case, case)
        for _ in range(searches):
            search(episode, "vermin turnip fee")
        with CaptureQueriesContext(connection) as captured:
            assert "Correct" in send(desk, episode, "decide", verdict="remove_content").text
        return len(captured)

    act(begin(ana, case), "escalate")  # A first attempt also asks whether its key was seen.
    first = queries(searches=1)
    for _ in range(20):
        act(begin(ana, case), "escalate")
    assert queries(searches=5) == first <= 16 + connection.features.has_select_for_update


@pytest.mark.parametrize("reason", ["My reason ", "One\r\ntwo\r\n"])
def test_a_repeat_is_not_told_that_its_recorded_reason_was_lost(desk, ana, case, reason):
    episode = begin(ana, case)
    for _ in range(2):
        response = send(desk, episode, "decide", verdict="remove_content", reason=reason)
    assert "The first result stands" in response.text
    assert "not recorded" not in response.text


@pytest.mark.parametrize(
    ("reason", "said", "stored"),
    [
        ("Not a parody at all", "cites “Satire”", "satire"),
        ("A dehumanising scam", "cites “Hateful attacks” and “Spam”", "hate"),
        ("Whatever", "cites no one clause", ""),
    ],
)
def test_the_clause_in_a_reason_is_shown_beforehand(desk, ana, case, reason, said, stored):
    episode = begin(ana, case)
    url = re.search(r'data-cited="(.+?)"', desk.get(episode.get_absolute_url()).text)[1]
    assert said in desk.post(url, {"reason": reason}).text
    send(desk, episode, "decide", verdict="remove_content", reason=reason)
    assert Decision.objects.get().clause == stored


def test_feedback_on_a_corrected_key_is_not_marked_model_labelled(desk, ana, curator, policy):
    case = make_case(make_set(policy, "by-model", labelled_by="model"))
    assert edit(curator, case, verdict="escalate").status_code == 302
    episode = begin(ana, case)
    assert "Model-labelled" in desk.get(episode.get_absolute_url()).text
    response = send(desk, episode, "decide", verdict="escalate")
    assert "Model-labelled" not in response.text.partition('class="desk ')[0]


@pytest.mark.parametrize(
    ("fields", "first", "cost"),
    [
        ({}, "A search scores +0.15 if it finds a relevant precedent, −0.10 if not.", " (−0.30)"),
        (UNGRADED, "Searching is not scored.", ""),
    ],
)
def test_the_cost_of_a_search_is_shown_until_the_last_step(desk, ana, case, fields, first, cost):
    Rubric.objects.update(max_steps=2)
    episode = begin(ana, make_case(case.case_set, **fields) if fields else case)
    page = desk.get(episode.get_absolute_url())
    assert f"{first} 2 steps left." in words(page)
    assert "field-error" not in page.text
    found = send(desk, episode, "search", query="vermin", steps=0)
    assert f"last step. Another search ends the case without a verdict{cost}." in words(found)
    assert "field-error" in found.text


def test_the_list_of_runs_hides_the_mean_of_an_open_exam(desk, ana, case):
    first = begin(ana, case, make_case(case.case_set, text="Another post."), mode="exam")
    mean = f"{act(first, 'remove_content', reason='Nasty').score:.2f}"
    listed = words(desk.get("/desk/runs/"))
    assert "1 of 2 Hidden" in listed
    assert mean not in listed
    runs.close_run(run=first.run)
    listed = words(desk.get("/desk/runs/"))
    assert "Ended early" in listed
    assert f"1 of 2 {mean}" in listed
