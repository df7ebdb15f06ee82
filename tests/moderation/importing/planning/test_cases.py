"""Importing cases: their ids, keys, labels and metadata, and importing them again."""

import pytest

from moderation import play
from moderation.catalogue import catalogue_of
from moderation.models import Case, CaseRevision, CaseSet
from tests.moderation.importing.loading import (
    KEYED,
    POLICY,
    RATED,
    WIDE,
    case,
    everything,
    load,
    refusal,
)
from tests.support.cast import begin, revise

pytestmark = pytest.mark.django_db


def test_a_file_becomes_a_private_label_set():
    report = load(WIDE, **RATED, name="Our team", allowed=["FINE"], labelled_by="model")
    made = CaseSet.objects.get()
    assert (made.name, made.task, made.is_public) == ("Our team", "label", False)
    assert (made.labels, made.allowed_labels, made.labelled_by) == (
        ["fine", "spam"],
        ["fine"],
        "model",
    )
    assert [(each.key, each.verdict) for each in made.cases.all()] == [
        ("1", "spam"),
        ("2", "fine"),
        ("3", ""),
    ]
    assert report.lines()[:3] == [
        "Imported 3 rows into the new label set team.",
        "Cases: 3 added; 2 of 3 with a key",
        "Ratings: 8 added",
    ]
    assert [sample.id for sample in report.samples] == ["1", "2", "3"]
    assert report.samples[1].ratings == {"ana": "fine", "ben": "spam", "bot": "invalid: unsure"}


@pytest.mark.parametrize("task", ["label", "review", "triage"])
def test_a_curator_would_have_made_the_same_revision(task):
    rows = "text,key,why,rule,topic\nOne,escalate,Because.,Spam,ads\nTwo,,,,\n"
    options = {"map": {"escalate": "flag"}} if task == "triage" else {"clause": "rule"}
    load(rows, task=task, answer="key", explanation="why", show=["topic"], policy=POLICY, **options)
    for each in Case.objects.all():
        revise(case=each, by=None)
    keys = [revision.answer_key for revision in CaseRevision.objects.all()]
    assert (len(keys), keys.count(None), "Because." in str(keys)) == (2, 1, True)


def test_a_dry_run_says_the_same_and_the_same_file_again_adds_nothing():
    empty = everything()
    foretold = load(WIDE, **RATED, policy=POLICY, dry_run=True)
    assert everything() == empty
    assert load(WIDE, **RATED, policy=POLICY) == foretold.model_copy(update={"dry_run": False})
    once = everything()
    again = load(WIDE.replace("\n1,", "\n1.0,").replace("ana", " ANA"), **RATED, policy=POLICY)
    assert (again.cases.unchanged, again.ratings.unchanged, everything()) == (3, 8, once)


@pytest.mark.parametrize(
    ("values", "options", "labels"),
    [
        (["Spam", "spam ", "spam", "None", "NA"], {}, ["NA", "None", "spam"]),
        (["10", "2.0", "2.0", "2", "-1", "0.5"], {"ordinal": True}, ["-1", "0.5", "2", "10"]),
        (["HIGH", "low"], {"ordinal": True, "labels": ["Low", "High"]}, ["Low", "High"]),
    ],
)
def test_labels_do_not_depend_on_the_order_of_the_rows(values, options, labels):
    rows = [f"Post {number},{value}" for number, value in enumerate(values)]
    for slug, ordered in {"down": rows, "up": rows[::-1]}.items():
        load("\n".join(["text,key", *ordered]), set=slug, answer="key", **options)
    assert [each.labels for each in CaseSet.objects.all()] == [labels, labels]
    assert set(Case.objects.values_list("verdict", flat=True)) == set(labels)


def test_labels_come_from_people_and_never_from_models():
    assert load(WIDE, raters=["ana"], models=["bot"]).labels == ["fine", "spam"]
    assert "list them (--labels)" in refusal(WIDE, set="other", models=["bot"])


def test_a_set_keeps_its_labels_and_can_be_given_more():
    load("text,key\nOne,low\n", answer="key", labels=["low", "high"], ordinal=True)
    more = "text,key\nTwo,mid\n"
    assert "“mid” is not one of “low”, “high”" in refusal(more, answer="key")
    for labels in (["mid"], ["high", "mid", "low"]):
        assert "list them all in that order" in refusal(more, answer="key", labels=labels)
    load(more, answer="key", labels=["LOW", "mid", "high"])
    assert CaseSet.objects.get().labels == ["low", "mid", "high"]


def test_ids_and_the_order_of_dealing_tell_nothing_of_the_file():
    rows = [f"Post {number},{'spam' if number < 10 else 'fine'}" for number in range(20)]
    load("\n".join(["text,key", *rows]), answer="key")
    load("\n".join(["text,key", *rows[::-1]]).replace("spam", "fine"), set="other", answer="key")
    first, second = (
        [catalogue_of(slug).find(key=None, difficulty=None, index=n) for n in range(20)]
        for slug in ("team", "other")
    )
    assert [each.key for each in first] == [each.key for each in second]
    assert {each.verdict for each in first[:10]} == {"spam", "fine"}


def test_equal_texts_stay_separate_cases():
    rows = "text,key\nSame,spam\nSame,fine\n"
    assert [load(rows, answer="key").cases.added for _ in range(2)] == [2, 0]


def test_players_see_only_the_columns_that_are_shown(ana):
    report = load(WIDE, **KEYED, show=["Topic"])
    assert (report.shown, report.hidden) == (["topic"], ["ana", "ben", "bot"])
    assert case("2").metadata == {"topic": "chat", "ana": "fine", "ben": "spam", "bot": "unsure"}
    seen = play.observe(begin(ana, case("2")))
    assert seen.post_metadata == {"topic": "chat"}
    assert "unsure" not in seen.model_dump_json()


def test_a_stored_case_changes_only_with_update():
    load(WIDE, **RATED)
    edited = WIDE.replace("Win a prize", "Win a car").replace("chat,fine", "chat,spam")
    first, second = refusal(edited, **RATED).splitlines()
    assert first.startswith(
        "Row 2, column “text”: The case “1” is already there, with “Win a prize"
    )
    assert second.startswith("Row 3, column “key”: The case “2” is already there, with “fine”")
    assert load(edited, **RATED, update=True).cases.changed == 2
    assert [case(key).revision.number for key in "123"] == [2, 2, 1]
    assert case("1").posts.get().text == case("1").revision.posts[0]["text"] == "Win a car now"
    played = case("2").episodes.first()
    assert (played.revision.answer_key["verdict"], case("2").verdict) == ("fine", "spam")


def test_other_columns_change_only_with_update_and_hidden_ones_make_no_revision():
    load(WIDE, **RATED)
    moved = WIDE.replace("chat", "food")
    assert "Left as stored: 1 case" in load(moved, **RATED).notes[0]
    assert case("2").metadata == {"topic": "chat"}
    load(moved, **RATED, update=True)
    assert (case("2").metadata, case("2").revision.number) == ({"topic": "food"}, 1)
    for show, fields in [(["topic"], [["topic", "food"]]), ([], None)]:
        load(moved, **RATED, update=True, show=show)
        assert case("2").revision.posts[0]["metadata"].get("fields") == fields


def test_a_key_is_added_with_no_flag_and_no_text_and_agents_are_dealt_it():
    load(WIDE, **RATED)
    assert catalogue_of("team").find(key="3", difficulty=None, index=0).revision.answer_key is None
    assert load("id,key\n3,spam\n1,\n", **KEYED, text="").cases.changed == 1
    dealt = catalogue_of("team").find(key="3", difficulty=None, index=0)
    assert (dealt.revision.answer_key["verdict"], case("1").verdict) == ("spam", "spam")
    assert "The set has no case “4”" in refusal("id,key\n4,spam\n", **KEYED, text="")


def test_difficulty_and_sensitivity_are_read_in_any_case():
    rows = "id,text,level,kind\n1,One,HARD,Self-harm\n2,Two,,\n"
    load(rows, id="id", labels=["a", "b"], difficulty="level", sensitive="kind")
    stored = [(case(key).difficulty, case(key).posts.get().sensitive) for key in "12"]
    assert stored == [("hard", "self_harm"), ("easy", "")]


def test_more_cases_than_one_batch_keep_their_own_posts_and_ratings():
    rows = ["id,text,key,ana", *(f"{n},Post {n},{n % 7},{n % 7}" for n in range(450))]
    load("\n".join(rows[:100]), **KEYED, raters=["ana"])
    load("\n".join(rows), **KEYED, raters=["ana"])
    stored = Case.objects.values_list("key", "posts__text", "revision__posts", "decisions__action")
    assert len(stored) == 450
    for key, text, posts, action in stored:
        assert (text, posts[0]["text"], action) == (f"Post {key}", text, str(int(key) % 7))
