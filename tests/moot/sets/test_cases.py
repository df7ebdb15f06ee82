import pytest

from moderation import secrecy, splits
from moderation.models import Case, Disclosure, Run, Seal
from research.models import Evaluation
from tests.moot.api.conftest import everything
from tests.research.comparison.rated import make_labelled, rate
from tests.support import cast
from tests.support.cast import EXPLANATION, make_queue


def listed(client, slug="mine", **query):
    return [each.case_id for each in client.get(f"/sets/{slug}/cases/", query).context["cases"]]


def test_the_list_is_searched_and_filtered_alike_in_rest(mine, signed_in, api, rhea):
    page, rest = signed_in(rhea), api(rhea)
    on_test = [key for key in "abcd" if splits.split_of(key) == "test"]
    for query, found in [
        ({}, "abcd"),
        ({"q": "LUNCH"}, "b"),
        ({"q": "d"}, "d"),
        ({"q": "%"}, ""),
        ({"key": "spam"}, "ac"),
        ({"key": "(no key)"}, "d"),
        ({"split": "test"}, on_test),
    ]:
        items = rest.get("/api/v1/sets/mine/cases", query).json()["items"]
        assert listed(page, **query) == sorted(each["case_id"] for each in items) == list(found)
    assert len(everything(rest, "/api/v1/sets/mine/cases?limit=3")) == 4
    assert rest.get("/api/v1/sets/mine/cases?key=nope").status_code == 422
    assert "nope is not one of" in page.get("/sets/mine/cases/?key=nope").text


@pytest.mark.parametrize("split", splits.Split.values)
def test_the_database_finds_the_same_split(case_set, split):
    keys = [*map(str, range(60)), "é", "حالة", "a\\b", "😀"]
    Case.objects.bulk_create(Case(case_set=case_set, key=key) for key in keys)
    found = splits.only(split, case_set.cases.all()).values_list("key", flat=True)
    assert set(found) == {key for key in keys if splits.split_of(key) == split}


def test_posts_are_text_and_covered_and_the_keys_shown_are_recorded(mine, signed_in, ana, rhea):
    client = signed_in(rhea)
    listed(client, q="lunch")
    assert list(Disclosure.objects.values_list("user", "case__key")) == [(rhea.pk, "b")]
    page = client.get("/sets/mine/cases/").text
    assert "Buy &lt;b&gt;now" in page
    assert page.count('<details class="cover"') == 1
    for path in ("", f"{mine.cases.first().pk}/"):
        assert signed_in(ana).get(f"/sets/mine/cases/{path}").status_code == 403


def test_a_curator_in_a_round_does_not_get_its_post(mine, signed_in, cleo):
    case = mine.cases.get(key="a")
    secrecy.seal(case_set=mine, cases=[case.pk], sitters=[cleo], kind=Seal.Kind.ROUND)
    assert listed(signed_in(cleo)) == list("bcd")
    assert signed_in(cleo).get(f"/sets/mine/cases/{case.pk}/").status_code == 403


def test_every_task_has_a_case_page(case, triage_set, signed_in, rhea):
    client, queue = signed_in(rhea), make_queue(triage_set)
    assert listed(client, "inbox", key="FLAG") == [queue.key]
    for each in (case, queue):
        assert EXPLANATION in client.get(f"/sets/{each.case_set.slug}/cases/{each.pk}/").text
    assert client.get(f"/sets/inbox/cases/{case.pk}/").status_code == 404


def test_a_case_shows_no_answer_that_is_withheld_or_set_aside(policy, signed_in, api, cleo, rhea):
    case_set = make_labelled(policy, "a")
    kinds = {"Pia": "human", "Sitter": "human", "Robo": "agent", "Held": "agent", "Gone": "agent"}
    for name, kind in kinds.items():
        rate(case_set, name, "b", kind, reason=f"{name} says so.")
    Run.objects.filter(player__name="Sitter").update(withheld=True)
    Run.objects.filter(player__name="Gone").update(excluded=True)
    Evaluation.objects.create(run=Run.objects.get(player__name="Held"), split="test")
    path = f"/sets/labels/cases/{case_set.cases.get().pk}"
    page = signed_in(rhea).get(f"{path}/").text
    assert [name for name in kinds if f"{name} says so." in page] == ["Pia", "Robo"]
    assert "says so" not in signed_in(cleo).get(f"{path}/").text
    for user, expected in [(rhea, [("human", 1), ("agent", 1)]), (cleo, [("human", 1)])]:
        answers = api(user).get(f"/api/v1{path}").json()["answers"]
        assert [(each["kind"], each["answers"]) for each in answers] == expected


def test_a_key_of_several_labels_is_found_by_each_and_marks_what_it_knows(policy, root, signed_in):
    client = signed_in(root)
    harms = cast.make_multi_label_set(policy)
    keys = {"a": "insult + threat", "b": "insult + threat?", "c": "(none)", "d": ""}
    made = {name: cast.make_label_case(harms, key, key=name) for name, key in keys.items()}
    for key, found in {"insult": "ab", "threat": "a", "(none)": "c", "(no key)": "d"}.items():
        assert listed(client, "harms", key=key) == list(found)
    cast.label(cast.begin(root, made["b"]), labels=["insult"])
    assert 'aria-label="right"' in client.get(f"/sets/harms/cases/{made['b'].pk}/").text


def test_a_case_shows_its_unnamed_votes(mine, signed_in, api, rhea):
    case = mine.cases.get(key="a")
    case.votes.create(verdict="spam", count=1200)
    assert "spam</bdi>: 1,200" in signed_in(rhea).get(f"/sets/mine/cases/{case.pk}/").text
    assert api(rhea).get(f"/api/v1/sets/mine/cases/{case.pk}").json()["votes"] == {"spam": 1200}
