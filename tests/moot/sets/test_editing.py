from django.contrib.admin.models import LogEntry

from moderation.models import CaseSet
from players.models import User
from tests.support import cast

EDIT = "/sets/mine/edit/"


def opened(client, path):
    """What a browser would send back if nothing were touched."""
    context = client.get(path).context
    values = {field.name: field.value() for field in context["form"]}
    return {k: v for k, v in values.items() if v} | {"seen_change": context["seen_change"]}


def patch(client, path, **changes):
    return client.patch(f"/api/v1/sets/{path}", changes, content_type="application/json")


def test_its_maker_edits_a_set_but_cannot_make_it_public(mine, signed_in, rhea):
    client = signed_in(rhea)
    changes = {"name": "Ours", "allowed_labels": "fine", "is_public": "on", "for_exams": "on"}
    assert client.post(EDIT, opened(client, EDIT) | changes).url == "/sets/mine/"
    saved = CaseSet.objects.get()
    assert (saved.name, saved.allowed_labels) == ("Ours", ["fine"])
    assert not saved.is_public
    assert not saved.for_exams
    assert saved.cases_stamp != mine.cases_stamp
    assert "Name: “Mine” became “Ours”." in LogEntry.objects.get(user=rhea).change_message

    page = client.post(EDIT, opened(client, EDIT) | {"name": "Typed", "labels": "fine"}).text
    assert "“spam” is in a key or a decision" in page
    assert 'value="Typed"' in page
    assert "<h1><bdi>Ours" in page


def test_another_researcher_edits_nothing(mine, signed_in, api):
    omar, case = User.objects.create_user("omar", role="researcher"), mine.cases.first()
    for path in ("mine", f"mine/cases/{case.pk}"):
        assert signed_in(omar).post(f"/sets/{path}/edit/", {"retired": "on"}).status_code == 403
        assert patch(api(omar), path, retired=True).status_code == 403
    about = api(omar).get("/api/v1/sets/mine").json()
    assert (about["owner"], about["cases"], about["cases_with_key"]) == ("rhea", 4, 3)
    assert about["may"] == ["play", "see_cases", "evaluate", "compare", "export", "import_more"]


def test_an_edit_made_meanwhile_is_shown_and_kept(mine, signed_in, curator, rhea):
    client = signed_in(rhea)
    sent = opened(client, EDIT) | {"name": "Ours"}
    assert cast.edit(curator, mine, description="From the admin.").status_code == 302
    refused = client.post(EDIT, sent)
    assert "Description is “From the admin.” now." in refused.text
    assert CaseSet.objects.get().name == "Mine"
    again = {field.name: field.value() or "" for field in refused.context["form"]}
    client.post(EDIT, again | {"seen_change": refused.context["seen_change"]})
    assert CaseSet.objects.values_list("name", "description").get() == ("Ours", "From the admin.")


def test_a_case_is_reworded_and_retired_and_keeps_its_key(mine, signed_in, rhea):
    client, case = signed_in(rhea), mine.cases.get(key="b")
    path = f"/sets/mine/cases/{case.pk}/edit/"
    stale = opened(client, path)
    assert "required" in client.post(path, stale | {"text_0": " "}).text
    page = client.post(path, stale | {"text_0": "Tea?", "retired": "on"}, follow=True).text
    case.refresh_from_db()
    assert (case.revision.number, case.revision.created_by, case.verdict) == (2, rhea, "fine")
    assert all(each in page for each in ("Tea?", "Lunch at noon?", "3 cases · 2 with keys"))
    assert "You changed it too" in client.post(path, stale | {"text_0": "Coffee?"}).text
    assert case.posts.get().text == "Tea?"


def test_rest_changes_only_what_it_names_and_notices_another_edit(mine, api, rhea):
    client, case = api(rhea), f"mine/cases/{mine.cases.get(key='b').pk}"
    for path, first in [("mine", {"name": "Ours"}), (case, {"texts": ["Tea?"]})]:
        version = client.get(f"/api/v1/sets/{path}").json()["version"]
        assert patch(client, path, **first, version=version).status_code == 200
        assert patch(client, path, retired=True, version=version).status_code == 409
    about = patch(client, "mine", retired=True).json()
    assert (about["name"], about["retired"], sorted(about["labels"])) == (
        "Ours",
        True,
        ["fine", "spam"],
    )
    for path, changes, field in [
        ("mine", {"public": True}, "public"),
        ("mine", {"allowed_labels": ["other"]}, "labels"),
        (case, {"texts": ["One", "Two"]}, "texts"),
        (case, {"texts": ["\0"]}, "texts.0"),
    ]:
        assert patch(client, path, **changes).json()["faults"][0]["field"] == field


def test_sets_and_cases_of_the_other_tasks_can_be_edited(case, triage_set, api, cleo):
    client, queue = api(cleo), cast.make_queue(triage_set)
    assert patch(client, "drill", name="Reviews").json()["name"] == "Reviews"
    assert patch(client, "drill", labels=["a"]).status_code == 422
    assert patch(client, f"drill/cases/{case.pk}", retired=True).json()["retired"]
    texts = [f"Reworded {number}." for number in range(6)]
    edited = patch(client, f"inbox/cases/{queue.pk}", texts=texts).json()
    assert [post["text"] for post in edited["posts"]] == texts
    now, before = ([post["key"] for post in each["posts"]] for each in edited["history"])
    assert now == before


def test_a_set_remembers_its_prevalence_and_its_highest_error(mine, api, signed_in, rhea):
    def shares(**changes):
        about = patch(api(rhea), "mine", **changes).json()
        return about["prevalence"], about["max_error"]

    assert shares(prevalence=0.01, max_error=0) == shares(name="Ours") == (0.01, 0)
    for changes in [{"prevalence": 1.5}, {"max_error": -0.1}]:
        (fault,) = patch(api(rhea), "mine", **changes).json()["faults"]
        assert (fault["field"], "from 0 to 1" in fault["message"]) == (*changes, True)
    assert patch(api(rhea), "mine", prevalence=True).status_code == 422
    assert shares(prevalence=None, max_error=0.1) == (None, 0.1)
    client = signed_in(rhea)
    for typed in ("1%", "nan", "2"):
        assert "from 0 to 1" in client.post(EDIT, opened(client, EDIT) | {"prevalence": typed}).text
    client.post(EDIT, opened(client, EDIT) | {"prevalence": "0.002"})
    assert shares() == (0.002, 0.1)


def test_a_set_keeps_its_several_labels(policy, api, cleo):
    cast.make_multi_label_set(policy)
    about = patch(api(cleo), "harms", labels=["insult", "threat"]).json()
    assert (about["multi_label"], about["allowed_labels"]) == (True, [])
    for changes in [{"multi_label": False}, {"ordinal": True}, {"labels": ["a + b"]}]:
        assert patch(api(cleo), "harms", **changes).json()["faults"][0]["field"] in changes
