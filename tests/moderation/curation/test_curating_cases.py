import re

import pytest
from django.contrib.admin.models import LogEntry
from django.db import connection
from django.test.utils import CaptureQueriesContext

from moderation.curation.services import draft_precedent
from moderation.models import Case, CaseSet, Post
from precedents.models import Precedent
from tests.support.cast import (
    APPEAL,
    act,
    admin_form,
    begin,
    case_fields,
    edit,
    make_case,
    make_policy,
    make_precedent,
    search,
    url_of,
)


def add(client, case_set, **changes):
    return client.post("/admin/moderation/case/add/", case_fields(case_set, **changes))


def test_metadata_is_edited_in_fields_and_each_real_edit_is_a_revision(curator, case):
    assert edit(curator, case).status_code == 302
    assert case.revisions.count() == 1
    edit(curator, case, auto_flag_score=0.1, author_verified="on")
    revision = Case.objects.get().revision
    assert (revision.number, revision.created_by.username) == (2, "cleo")
    metadata = revision.posts[0]["metadata"]
    assert (metadata["auto_flag_score"], metadata["author_verified"]) == (0.1, True)
    assert [entry.get_change_message() for entry in LogEntry.objects.order_by("pk")] == [
        "No fields changed.",
        "Classifier score: “0.64” became “0.1”. Verified: “False” became “True”.",
    ]


def test_impossible_cases_are_refused_with_the_reason(curator, case_set, policy):
    foreign = make_precedent(make_policy("other"), "otter")
    draft = make_precedent(policy, "otter", status="draft")
    first = policy.precedents.first()
    for changes, reason in [
        ({"verdict": "uphold_removal"}, "Uphold is a verdict on an appeal, and this case is a rep"),
        (APPEAL, "Remove is a verdict on a report, and this case is an appeal"),
        ({"clause": foreign.clause_id}, "is a clause of Other rules"),
        ({"clause": ""}, "needs the clause"),
        ({"verdict": ""}, "Give the verdict"),
        ({"deciding_precedent": foreign.pk}, "is a precedent of Other rules"),
        ({"other_precedents": [draft.pk]}, "is not published"),
        ({"own_precedent": first.pk}, "decides this very post"),
        ({"text": first.content}, "decides this very post"),
        ({"content_type": "appeal"}, "An appeal needs this"),
        ({"appeal_text": "Please"}, "Only an appeal has this"),
        ({"auto_flag_score": 1.5}, "less than or equal to 1"),
        ({"timestamp": "0001-01-01T00:00:00+05:00"}, "Give a year from 1900"),
        ({"report_count": -1}, "greater than or equal to 0"),
        ({"text": "x" * 100_001}, "the limit for a post is 100,000"),
    ]:
        assert reason in add(curator, case_set, **changes).text
    assert not Case.objects.exists()


def test_a_post_at_the_limit_is_taken(curator, case_set):
    assert add(curator, case_set, text="🧹" * 100_000).status_code == 302
    assert len(Post.objects.get().text) == 100_000


def test_no_edit_changes_a_finished_record(curator, ana, signed_in, case, policy):
    episode = act(search(begin(ana, case), "vermin"), "allow_content", reason="hate")

    def record():
        pages = (episode.get_absolute_url(), episode.run.get_absolute_url())
        return re.sub(r'"\w{64}"', "", "".join(signed_in(ana).get(url).text for url in pages))

    before = record()
    first, second, third = policy.precedents.all()[:3]
    for response in [
        edit(
            curator,
            case,
            text="New.",
            verdict="allow_content",
            explanation="New.",
            difficulty="hard",
        ),
        edit(curator, case.case_set.rubric, wrong_verdict=-0.05, max_steps=3),
        edit(curator, case.clause, title="New title", text="New rule."),
        edit(curator, policy, name="New name"),
        edit(curator, first, content="New.", decision="escalate", superseded_by=third.pk),
        edit(curator, second, status="retired"),
    ]:
        assert response.status_code == 302
    Post.objects.all().delete()
    second.delete()
    news = '<p class="notice">The answer has since been corrected.*|<div><dt>Under corrected keys.*'
    assert re.subn(news, "", record()) == (before, 2)
    assert "Migrants are vermin." in before


def test_an_open_episode_keeps_its_key_and_the_next_takes_the_edits(curator, ana, case):
    episode = begin(ana, case)
    edit(curator, case, verdict="allow_content")
    edit(curator, case.case_set.rubric, correct_verdict=0.7)
    assert act(episode, "remove_content", reason="x").score == 0.5
    assert act(begin(ana, case), "allow_content", reason="x").score == 0.7


def test_what_has_been_played_is_retired_and_not_deleted(curator, ana, case):
    unplayed = make_case(case.case_set)
    begin(ana, case)
    for record in (case, case.case_set):
        assert "Retire it instead" in curator.post(url_of(record, "delete"), {"post": "yes"}).text
    curator.post(url_of(unplayed, "delete"), {"post": "yes"})
    assert list(Case.objects.all()) == [case]
    curator.post("/admin/moderation/case/", {"action": "retire", "_selected_action": case.pk})
    assert not Case.objects.live().exists()


@pytest.mark.parametrize("action", ["retire", "keep_for_exams", "delete_selected"])
def test_an_action_on_more_cases_takes_no_more_queries(curator, ana, case_set, action):
    def queries(count):
        cases = [make_case(case_set) for _ in range(count)]
        begin(ana, cases[0])
        form = {"action": action, "_selected_action": [case.pk for case in cases]}
        with CaptureQueriesContext(connection) as captured:
            curator.post("/admin/moderation/case/", form)
        return len(captured)

    queries(2)  # Fills the caches.
    assert queries(2) == queries(12)


def test_retiring_logs_each_record_that_it_changes_and_restamps_its_set(curator, case):
    others = [make_case(case.case_set, retired=True).pk, make_case(case.case_set).pk]
    for model, chosen in [("case", [case.pk, others[0]]), ("caseset", [case.case_set_id])]:
        stamp = CaseSet.objects.get().cases_stamp
        form = {"action": "retire", "_selected_action": chosen}
        assert "Retired: 1." in curator.post(f"/admin/moderation/{model}/", form, follow=True).text
        assert CaseSet.objects.get().cases_stamp != stamp
    assert CaseSet.objects.get().retired
    assert Case.objects.get(retired=False).pk == others[1]
    logged = LogEntry.objects.order_by("pk").values_list("object_repr", "change_message")
    assert list(logged) == [("R-001", "Retired."), ("Drill", "Retired.")]


def test_an_unplayed_set_and_then_its_policy_can_be_deleted(curator, case):
    curator.post(url_of(case.case_set, "delete"), {"post": "yes"})
    assert not CaseSet.objects.exists()
    spare = make_policy("spare")
    assert curator.post(url_of(spare, "delete"), {"post": "yes"}).status_code == 302


def test_a_set_with_cases_keeps_its_policy(curator, case):
    response = edit(curator, case.case_set, policy=make_policy("other").pk)
    assert "Its cases cite the present policy" in response.text


def test_a_review_set_that_holds_stray_allowed_labels_can_still_be_edited(curator, case_set):
    CaseSet.objects.update(allowed_labels=["fine"])
    assert edit(curator, case_set, name="Renamed", allowed_labels="fine").status_code == 302
    assert "Only the label task has labels" in edit(curator, case_set, labels="fine").text


def test_a_case_becomes_a_draft_precedent_once(curator, case):
    action = {"action": "draft_precedents", "_selected_action": case.pk}
    curator.post("/admin/moderation/case/", action)
    assert "already" in curator.post("/admin/moderation/case/", action, follow=True).text
    draft = Precedent.objects.get(status="draft")
    assert (draft.decision, draft.clause, draft.reason) == (
        case.verdict,
        case.clause,
        case.explanation,
    )


def test_cases_can_be_searched_and_filtered(curator, case):
    other = make_case(case.case_set, text="An otter.", difficulty="hard")
    for query in [{"q": "otter"}, {"difficulty__exact": "hard"}]:
        assert list(curator.get("/admin/moderation/case/", query).context["cl"].result_list) == [
            other
        ]


def test_a_form_opened_before_a_colleagues_change_is_refused_once(curator, root, signed_in, case):
    opened = {**admin_form(curator, url_of(case)), "difficulty": "hard"}
    opened["seen_change"] = curator.get(url_of(case)).context["seen_change"]
    edit(signed_in(root), case, verdict="allow_content")
    refused = curator.post(url_of(case), opened)
    assert "root changed this after you opened it." in refused.text
    assert "Verdict is “Allow” now." in refused.text
    assert Case.objects.get().verdict == "allow_content"
    opened["seen_change"] = refused.context["seen_change"]
    assert curator.post(url_of(case), opened).status_code == 302


def test_a_retired_sets_cases_still_hold_their_precedents(curator, case):
    edit(curator, case.case_set, retired="on")
    assert "still used by R-001" in edit(curator, case.deciding_precedent, status="retired").text


def test_a_cases_own_precedent_cannot_replace_the_one_that_decides_it(curator, case_set):
    case = make_case(case_set, explanation="")
    own = draft_precedent(case=case)
    publish = {"action": "publish", "_selected_action": own.pk}
    assert (
        "needs a reason" in curator.post("/admin/precedents/precedent/", publish, follow=True).text
    )
    edit(curator, own, reason="Why.", status="published")
    assert (
        "was made from R-001" in edit(curator, case.deciding_precedent, superseded_by=own.pk).text
    )


@pytest.mark.parametrize(
    ("url", "status"),
    [
        ("/admin/precedents/clause/add/?policy=garden", 200),
        (f"/admin/moderation/case/add/?case_set={'9' * 25}", 400),
        (f"/admin/moderation/case/?case_set={'9' * 25}", 400),
        (f"/admin/moderation/case/?q={'a+' * 1100}", 400),
        ("/admin/moderation/case/?q=a%00", 400),
        (f"/desk/runs/{'9' * 25}/1/", 404),
    ],
    ids=range(6),
)
def test_odd_addresses_are_no_server_error(curator, case, url, status):
    assert curator.get(url).status_code == status
