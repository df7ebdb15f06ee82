from moderation.models import Import
from moot.sets.overview import overview_of
from research.comparison import snapshots
from research.comparison.jobs import ComparisonJob
from tests.research.comparison.rated import make_labelled, make_study, rate


def said(case_set, user):
    overview = overview_of(case_set, user)
    return overview.known, overview.next.action


def test_a_set_says_what_it_lacks(mine, policy, ana, cleo, rhea):
    assert said(mine, rhea) == (
        "1 case has no answer key. No decision on it counts yet.",
        "Write the policy",
    )
    keyless = make_labelled(policy, "..")
    assert said(keyless, cleo) == (
        "No case has an answer key, so answers are recorded but not marked. "
        "No person has played or rated it.",
        "Import",
    )
    assert said(keyless, ana)[1] == "Read the policy"


def test_one_model_gets_sentences_and_several_get_a_table(policy, signed_in, rhea):
    case_set, client = make_labelled(policy, "ab" * 20), signed_in(rhea)
    assert said(case_set, rhea)[1] == "Run a model"
    rate(case_set, "robo", "ab" * 15 + "aa" * 5, "agent")
    known, action = said(case_set, rhea)
    assert known == (
        f"{snapshots.compare(case_set).answer} "
        "The model is weakest on “b”, with 75% right on 20 cases."
    )
    assert action == "Tune the policy"
    assert "<table" not in client.get("/sets/labels/").text

    rate(case_set, "<i>best</i>", "ab" * 20, "agent")
    rate(case_set, "lucky", "ab", "agent")
    overview = overview_of(case_set, rhea)
    assert overview.known == snapshots.compare(case_set).answer
    assert [(m.title, m.share, bool(m.weakest)) for m in overview.models] == [
        ("<i>best</i>", 1, False),
        ("robo", 0.875, True),
        ("lucky", 1, False),
    ]
    page = client.get("/sets/labels/").text
    assert "<table" in page
    assert "<i>best" not in page


def test_only_those_who_may_compare_are_told_of_a_model(policy, signed_in, api, ana, cleo, rhea):
    make_study(policy)
    for user in (ana, cleo, rhea):
        page, data = (
            signed_in(user).get("/sets/labels/"),
            api(user).get("/api/v1/sets/labels/overview"),
        )
        assert ["robo" in each.text for each in (page, data)] == [user == rhea] * 2
    assert "weakest on “c”" in page.text


def test_a_large_set_is_never_compared_in_the_request(policy, rhea, monkeypatch):
    study, woken = make_study(policy), []
    monkeypatch.setattr(snapshots, "LARGE", 10)
    monkeypatch.setattr(ComparisonJob, "wake", woken.append)
    assert "in the background" in said(study, rhea)[0]
    assert woken == [study.pk]
    ComparisonJob(study.pk).work()
    rate(study, "dev", "abc")
    monkeypatch.setattr(snapshots, "load", None)
    overview = overview_of(study, rhea)
    assert overview.renewing
    assert "robo" in overview.known


def test_imports_are_listed_and_only_ones_own_are_named(mine, signed_in, ana, cleo, rhea):
    report = {"set": "mine", "cases": {"added": 4, "changed": 0}, "ratings": {"added": 0}}
    done = {"size": 1, "job": "import", "status": "finished", "on_page": True}
    Import.objects.create(owner=rhea, name="private.csv", report=report, **done)
    pages = [signed_in(user).get("/sets/mine/").text for user in (ana, cleo, rhea)]
    assert ["4 new cases" in page for page in pages] == [False, True, True]
    assert ["private.csv" in page for page in pages] == [False, False, True]
