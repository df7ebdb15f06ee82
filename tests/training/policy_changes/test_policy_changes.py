import re

import pytest

from moderation import runs
from moderation.models import Case
from precedents.curation import publish_policy
from tests.support.cast import (
    SAFE,
    SPAM,
    act,
    admin_form,
    begin,
    make_policy,
    make_precedent,
    make_set,
    make_triage_case,
)
from tests.training.learning import RIGHT, clauses_in, decide, make_cases
from training.models import Confirmation, Drill

URL = "/training/policies/house/2/"


def reword(policy, key="spam", **fields):
    policy.clauses.filter(key=key).update(**fields or {"text": "No <i>junk</i> on spam."})
    return publish_policy(policy=policy, by=None)


def listed(client, url=URL):
    return [row["record"] for row in client.get(url).context["rows"]]


@pytest.fixture
def curator(cleo, signed_in):
    return signed_in(cleo)


def test_publishing_leads_to_what_changed(curator, ana, signed_in, policy):
    url = f"/admin/precedents/clause/{policy.clauses.get(key='spam').pk}/change/"
    form = admin_form(curator, url) | {"text": "No <i>junk</i> on spam.", "keywords": "scam"}
    assert curator.post(url, form).url == URL
    assert URL in signed_in(ana).get("/precedents/house/").text
    text = signed_in(ana).get(URL).text
    assert "<del>The rule</del> <ins>No &lt;i&gt;junk&lt;/i&gt;</ins> on spam." in text
    assert "Satire" not in text

    policy.clauses.filter(key="satire").update(retired=True)
    publish = {"action": "publish", "_selected_action": policy.pk}
    assert "Removed" in curator.post("/admin/precedents/policy/", publish, follow=True).text


def test_a_curator_sees_what_is_under_the_changed_clauses(curator, policy, case, triage_set):
    live, retired = make_cases(case.case_set, "spam", 2)
    Case.objects.filter(pk=retired.pk).update(retired=True)
    queue = make_triage_case(triage_set, "hard", SAFE, SPAM, SPAM)
    make_triage_case(triage_set, "easy", SAFE)
    make_precedent(policy, "A draft.", clause="spam", status="draft")
    reword(policy)
    assert listed(curator) == [live, queue]
    assert [each.key for each in listed(curator, f"{URL}?show=precedents")] == ["P-004"]
    for url in [URL, f"{URL}?show=precedents"]:
        for row in curator.get(url).context["rows"]:
            assert curator.get(row["edit"]).status_code == 200


def test_a_precedent_is_listed_with_its_context(curator, policy):
    make_precedent(policy, "Buy now.", clause="spam", context="Under a recipe.")
    reword(policy)
    assert "Under a recipe." in curator.get(f"{URL}?show=precedents").text


def test_a_moderator_sees_no_case_and_confirms_none(ana, signed_in, policy, case_set):
    [case] = make_cases(case_set, "spam", 1)
    reword(policy)
    client = signed_in(ana)
    text = client.get(URL).text
    assert "The drill opens when a curator confirms one" in text
    assert case.key not in text
    assert "A post, spam" not in text
    assert client.post(URL, {"confirm": "all"}).status_code == 403
    assert "has no case" in client.post(URL, {"case_set": "drill"}, follow=True).text


def test_confirming_singly_and_together(curator, policy, case, monkeypatch):
    monkeypatch.setattr("training.policy_changes.views.ROWS_A_PAGE", 2)
    one, two, three = make_cases(case.case_set, "spam", 3)
    reword(policy)
    assert listed(curator) == [one, two]
    for wanted in [one.pk, one.pk, case.pk, f"x {'9' * 30}"]:
        assert curator.post(URL, {"confirm": wanted}).status_code == 302
    assert [each.case for each in Confirmation.objects.all()] == [one]
    assert (listed(curator), listed(curator, f"{URL}?page=2")) == ([two, three], [one])
    curator.post(URL, {"confirm": "all"})
    assert "needs confirming" in curator.get("/").text
    curator.post(f"{URL}?show=precedents", {"confirm": "all"})
    assert Confirmation.objects.filter(made_by__username="cleo").count() == 4
    assert "needs confirming" not in curator.get("/").text


def test_the_drill_deals_confirmed_cases_among_others(curator, ana, ben, signed_in, policy, case):
    confirmed, _ = make_cases(case.case_set, "spam", 2)
    decide(ana, [case], RIGHT)
    version, client = reword(policy), signed_in(ana)
    assert URL not in client.get("/").text
    curator.post(URL, {"confirm": confirmed.pk})
    assert client.get("/").context["first"].url == URL
    decide(ben, [case], RIGHT)
    assert URL not in signed_in(ben).get("/").text  # He knows only the new wording.

    for _ in range(2):
        client.post(URL, {"case_set": "drill"})
    run = Drill.objects.get(version=version).run
    assert confirmed.pk in run.plan
    assert sorted(clauses_in(run)) == ["hate", "spam"]
    while episode := runs.next_episode(run=run):
        act(episode, RIGHT)
    assert URL not in client.get("/").text


def test_a_confirmation_lapses_when_the_clause_changes_again(curator, policy, case_set):
    make_cases(case_set, "spam", 1)
    reword(policy)
    curator.post(URL, {"confirm": "all"})
    assert curator.get(URL).context["drills"][0][1] == [case_set]
    reword(policy, text="Something else.")
    assert "Changed again since" in curator.get(URL).text
    for url in [URL, "/training/policies/house/3/"]:
        assert not any(sets for _, sets in curator.get(url).context["drills"])


def test_keywords_and_first_versions_put_nothing_in_doubt(curator, policy):
    reword(policy, keywords=["junk"])
    assert "Keywords only" in curator.get(URL).text
    assert "needs confirming" not in curator.get("/").text
    assert "first version" in curator.get("/training/policies/house/1/").text
    assert curator.get("/training/policies/house/3/").status_code == 404


def test_one_policys_versions_do_not_hide_anothers(curator, policy, case):
    reword(policy, "hate")
    other = make_policy("other")
    for number in range(10):
        reword(other, text=f"Rule {number}.")
    assert "needs confirming" in curator.get("/").text


def marks(client, number, query=""):
    text = client.get(f"/training/policies/house/{number}/{query}").text
    return re.findall("<ins>(.*?)</ins>", text)


def test_a_typo_fix_does_not_hide_the_change_before_it(ana, ben, signed_in, policy, case):
    begin(ana, case)
    reword(policy, text="The rule on spam bans all advrts.")
    begin(ben, case)
    reword(policy, text="The rule on spam bans all adverts.")
    begin(ana, case)  # Which does not tell her what changed.
    client = signed_in(ana)
    assert "/training/policies/house/3/" in client.get("/precedents/house/").text
    for _ in range(2):
        assert marks(client, 3) == ["spam bans all adverts."]
    assert marks(client, 3, "?alone") == marks(signed_in(ben), 3) == ["adverts."]
    reword(policy, text="The rule on spam bans most adverts.")
    assert marks(client, 4) == ["most"]


def test_someone_who_has_not_played_is_shown_all_since_they_joined(policy, curator):
    reword(policy, text="The rule on junk.")
    reword(policy, "hate", text="The rule on hatred.")
    assert marks(curator, 3) == ["hatred.", "junk."]
    assert f"{URL}#confirm" in curator.get("/training/policies/house/3/").text


def test_the_drill_of_an_earlier_change_is_still_offered(curator, ana, signed_in, policy, case_set):
    make_cases(case_set, "spam", 1)
    reword(policy)
    curator.post(URL, {"confirm": "all"})
    reword(policy, "hate", text="The rule on hate!")
    assert f'action="{URL}"' in signed_in(ana).get("/training/policies/house/3/").text


def test_an_edit_from_the_list_leads_back_to_it(curator, policy, case_set):
    make_cases(case_set, "spam", 1)
    reword(policy)
    page = curator.get(URL).text
    assert "Back to the policy" in page
    link = re.search(r'href="(/admin/moderation/case/[^"]+)"', page)[1]
    assert curator.post(link, admin_form(curator, link)).url == f"{URL}#confirm"
    elsewhere = link.partition("?")[0] + "?next=//example.com/"
    assert curator.post(elsewhere, admin_form(curator, link)).url == "/admin/moderation/case/"


def test_a_precedent_to_confirm_shows_a_teams_own_label_as_written(curator, policy):
    reword(policy)
    url = f"{URL}?show=precedents"
    assert "<bdi>Remove</bdi>" in curator.get(url).text
    make_set(policy, "tags", task="label", labels=["remove_content", "keep"])
    assert "<bdi>remove_content</bdi>" in curator.get(url).text
