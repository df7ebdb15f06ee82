from urllib.request import Request, urlopen

from django.contrib.admin.models import LogEntry

from precedents.models import Policy, Precedent, Tag
from tests.precedents.search.test_search import found
from tests.support.cast import edit, make_policy, make_precedent, url_of


def add_precedent(client, policy, **changes):
    fields = {
        "policy": policy.pk,
        "content": "otter",
        "decision": "allow_content",
        "clause": policy.clauses.first().pk,
        "reason": "Harmless.",
        "labelled_by": "people",
        "status": "draft",
    }
    return client.post("/admin/precedents/precedent/add/", {**fields, **changes})


def test_draft_publish_supersede(curator, policy):
    add_precedent(curator, policy)
    draft = Precedent.objects.get(key="P-005")
    assert found(policy, "otter") == []
    curator.post(
        "/admin/precedents/precedent/", {"action": "publish", "_selected_action": draft.pk}
    )
    assert found(policy, "otter") == ["P-005"]
    edit(curator, Precedent.objects.get(key="P-003"), superseded_by=draft.pk)
    assert Precedent.objects.get(key="P-003").status == "superseded"
    assert found(policy, "turnip") == []


def test_drafts_are_published_together_and_the_rest_are_named(
    curator, policy, django_assert_max_num_queries
):
    for number in range(60):
        make_precedent(policy, "otter", key=f"D-{number:02}", status="draft")
    Precedent.objects.filter(key__startswith="D-0").update(reason="")
    everything = {"action": "publish", "select_across": 1, "_selected_action": 0}
    with django_assert_max_num_queries(30):
        curator.post("/admin/precedents/precedent/?q=otter", everything)
    page = curator.get("/admin/precedents/precedent/").text
    assert "D-06, D-07 and more: It needs a reason." in page
    assert "Drafts published: 50." in page
    assert Precedent.objects.filter(status="draft").count() == 10
    assert LogEntry.objects.filter(change_message="Published.").count() == 50


def test_an_edit_shows_in_the_next_search_of_another_process(server, curator, policy):
    def page():
        cookie = {"Cookie": f"moot_session={curator.cookies['moot_session'].value}"}
        with urlopen(Request(f"{server}/precedents/?q=otter", headers=cookie)) as response:
            return response.read().decode()

    assert "P-003" not in page()
    edit(curator, Precedent.objects.get(key="P-003"), content="An otter for minister.")
    assert "An otter for minister." in page()


def test_the_history_says_who_changed_what(curator, policy):
    precedent = Precedent.objects.get(key="P-001")
    spam = policy.clauses.get(key="spam")
    edit(curator, precedent, decision="escalate", clause=spam.pk, tags=[])
    entry = LogEntry.objects.get()
    assert entry.user.username == "cleo"
    assert entry.get_change_message() == (
        "Decision: “Remove” became “Escalate”. Clause: “Hateful attacks” became “Spam”. "
        "Tags: “animals” became “”."
    )
    assert 'changed_by">cleo' in curator.get("/admin/precedents/precedent/").text


def test_the_list_and_its_filter_name_decisions_as_the_desk_does(curator, policy):
    page = curator.get("/admin/precedents/precedent/").text
    assert 'field-outcome">Remove<' in page
    assert '"?decision=remove_content">Remove<' in page


def test_impossible_precedents_are_refused_with_the_reason(curator, policy):
    other = make_policy("other")
    foreign = make_precedent(other, "heron")
    draft = make_precedent(policy, "heron", status="draft")
    first = Precedent.objects.get(policy=policy, key="P-001")
    for response, reason in [
        (add_precedent(curator, policy, clause=foreign.clause_id), "is a clause of Other rules"),
        (add_precedent(curator, policy, key="P-001"), "already exists"),
        (add_precedent(curator, policy, reason="x" * 5001), "limit for a reason is 5,000"),
        (edit(curator, first, superseded_by=first.pk), "cannot supersede itself"),
        (edit(curator, first, superseded_by=draft.pk), "is not published"),
        (edit(curator, first, superseded_by=foreign.pk), "is a precedent of Other rules"),
        (edit(curator, first, status="superseded"), "Choose the precedent that supersedes"),
        (edit(curator, first, status="draft"), "Supersede or retire it instead"),
    ]:
        assert reason in response.text


def test_two_precedents_cannot_supersede_each_other(curator, policy):
    first, second = policy.precedents.all()[:2]
    edit(curator, first, superseded_by=second.pk)
    assert "is not published" in edit(curator, second, superseded_by=first.pk).text


def test_what_a_key_rests_on_cannot_be_retired(curator, policy, case):
    first, second, third = policy.precedents.all()[:3]
    assert "still used by R-001" in edit(curator, first, status="retired").text
    assert "P-001, P-002, R-001" in edit(curator, case.clause, retired="on").text
    edit(curator, first, superseded_by=second.pk)
    assert "still used by R-001" in edit(curator, second, status="retired").text
    assert edit(curator, third, status="retired").status_code == 302


def test_only_a_draft_can_be_deleted(curator, policy):
    draft, published = make_precedent(policy, "otter", status="draft"), policy.precedents.first()
    assert curator.post(url_of(published, "delete"), {"post": "yes"}).status_code == 403
    both = {
        "action": "delete_selected",
        "post": "yes",
        "_selected_action": [draft.pk, published.pk],
    }
    said = curator.post("/admin/precedents/precedent/", both).text
    assert "Nothing was deleted." in said
    assert "P-001: It has been published. Supersede or retire it instead." in said
    assert "permission" not in said
    curator.post(url_of(draft, "delete"), {"post": "yes"})
    assert policy.precedents.count() == 4


def test_a_clause_edit_makes_a_new_version_and_leaves_the_old(curator, policy):
    edit(curator, policy.clauses.get(key="spam"), text="No junk.", keywords="junk, scam ,,junk")
    second, first = policy.versions.all()
    assert first.clause("spam")["text"] == "The rule on spam."
    assert (second.number, second.published_by.username) == (2, "cleo")
    assert second.clause("spam")["keywords"] == ["junk", "scam"]
    assert Policy.objects.get().current == second
    assert "<del>The rule on spam.</del> <ins>No junk.</ins>" in curator.get(url_of(second)).text
    assert curator.post(url_of(first), {}).status_code == 403


def test_edits_can_be_gathered_into_one_version(curator, policy):
    for clause in policy.clauses.all():
        edit(curator, clause, title=f"New {clause.key}", publish=None)
    assert policy.versions.count() == 1
    assert found(policy, "new") == []
    for _ in range(2):
        curator.post(
            "/admin/precedents/policy/", {"action": "publish", "_selected_action": policy.pk}
        )
    assert policy.versions.count() == 2
    assert len(found(policy, "new")) == 4


def test_a_renamed_or_deleted_tag_shows_in_the_next_search(curator, policy):
    tag = Tag.objects.get(name="money")
    assert found(policy, "money") == ["P-004"]
    edit(curator, tag, name="cash")
    assert (found(policy, "money"), found(policy, "cash")) == ([], ["P-004"])
    curator.post(url_of(tag, "delete"), {"post": "yes"})
    assert found(policy, "cash") == []
