"""An update may not do what the admin refuses, nor leave a key where players see it."""

import json

import pytest

from moderation import secrecy
from moderation.curation.services import draft_precedent
from moderation.importing.set_file import dump
from tests.moderation.importing.loading import KEYED, WIDE, case, decisions, load, refusal
from tests.support.cast import begin, make_case, make_queue, make_set

RESHAPINGS = {
    "added": lambda posts: [*posts, posts[0] | {"text": "Another."}],
    "removed": lambda posts: posts[:-1],
    "swapped": lambda posts: [posts[1], posts[0], *posts[2:]],
    "shifted": lambda posts: [*posts[1:], posts[0] | {"text": "Another."}],
}


def bundle_of(case_set):
    return json.loads(b"".join(dump(case_set)))


def update(action, case_set, bundle):
    return action(json.dumps(bundle), set=case_set.slug, update=True)


@pytest.mark.parametrize("reshape", RESHAPINGS.values(), ids=RESHAPINGS)
@pytest.mark.parametrize("is_played", [True, False])
def test_only_an_unplayed_queue_can_be_reshaped(triage_set, ana, reshape, is_played):
    queue = make_queue(triage_set)
    bundle = bundle_of(triage_set)
    bundle["cases"][0]["posts"] = reshape(bundle["cases"][0]["posts"])
    if is_played:
        begin(ana, queue)
        assert "not added, removed or reordered" in update(refusal, triage_set, bundle)
    else:
        assert update(load, triage_set, bundle).cases.changed == 1


def test_a_played_queues_messages_can_be_edited_even_into_twins(triage_set, ana):
    begin(ana, make_queue(triage_set))
    bundle = bundle_of(triage_set)
    posts = bundle["cases"][0]["posts"]
    posts[0]["text"], posts[5]["text"] = posts[1]["text"], "Reworded."
    assert update(load, triage_set, bundle).cases.changed == 1


@pytest.mark.parametrize("user", ["the file", "a case left out of it", "another set"])
def test_a_precedent_that_a_key_lists_cannot_be_retired(case_set, policy, user):
    make_case(make_set(policy, "other") if user == "another set" else case_set)
    bundle = bundle_of(case_set)
    if user != "the file":
        bundle["cases"] = []
    bundle["precedents"][0]["status"] = "retired"
    said = "lists P-001" if user == "the file" else "P-001: It is still used by R-001"
    assert said in update(refusal, case_set, bundle)


def test_a_precedent_can_be_retired_by_the_file_that_stops_citing_it(case_set, case):
    bundle = bundle_of(case_set)
    bundle["precedents"][0]["status"] = "retired"
    bundle["cases"][0]["deciding_precedent"] = "P-002"
    assert update(load, case_set, bundle).precedents.changed == 1


def test_nor_can_the_successor_of_one_that_a_key_lists(case_set, case):
    bundle = bundle_of(case_set)
    bundle["precedents"][0] |= {"status": "superseded", "superseded_by": "P-002"}
    assert update(load, case_set, bundle).precedents.changed == 1
    bundle["precedents"][1]["status"] = "retired"
    assert "lists P-001, whose successor P-002 is not" in update(refusal, case_set, bundle)
    bundle["cases"] = []
    assert "Precedent P-002: It is still used by R-001" in update(refusal, case_set, bundle)


def test_a_published_precedent_cannot_become_a_draft(case_set):
    bundle = bundle_of(case_set)
    bundle["precedents"][3]["status"] = "draft"
    assert "It has been published" in update(refusal, case_set, bundle)


def test_a_draft_made_from_an_exams_case_cannot_be_published_reworded(case_set, case, ana):
    draft_precedent(case=case)
    secrecy.seal(case_set=case_set, cases=[case.pk], sitters=[ana], team=None)
    bundle = bundle_of(case_set)
    bundle["precedents"][-1] |= {"status": "published", "content": "Reworded."}
    assert "open exam" in update(refusal, case_set, bundle)


def test_a_sitter_cannot_reach_an_exams_drafts_through_a_set_that_shares_its_policy(
    case_set, case, policy, rhea, signed_in
):
    draft = draft_precedent(case=case)
    secrecy.seal(case_set=case_set, cases=[case.pk], sitters=[rhea], team=None)
    load("text\nHello\n", by=rhea, task="review", use_policy=policy.slug)
    assert signed_in(rhea).get("/research/export/?set=team&format=set").status_code == 403
    guess = f"id,text,key,rule\n{draft.key},{draft.content},remove,hate\n"
    fields = {**KEYED, "clause": "rule", "precedents": True, "dry_run": True}
    assert "open exam" in refusal(guess, by=rhea, **fields)


@pytest.mark.parametrize("role", [{"answer": "key"}, {"raters": ["key"]}])
def test_a_shown_column_is_hidden_before_it_can_hold_answers(db, role):
    load(WIDE, id="id", labels=["spam", "fine"], show=["key"])
    assert "Players see the column “key”" in refusal(WIDE, id="id", **role)
    load(WIDE, id="id", update=True, **role)
    assert case("1").revision.posts[0]["metadata"] == {}


def test_reasons_that_come_too_late_for_their_ratings_are_not_dropped_in_silence(db):
    rows = "id,text,ana,why\n1,Win a prize,spam,An advert.\n"
    load(rows, id="id", raters=["ana"])
    report = load(rows, id="id", raters=["ana"], reasons=["why"])
    assert decisions("reason") == [("",)]
    assert "keep the reasons and confidences" in " ".join(report.notes)


def test_a_thousand_written_with_a_point_is_not_read_as_one(db):
    load("id,text,followers\n1,One,12.000\n1.000,Two,12.500\n", id="id", labels=["fine"])
    assert case("1").metadata == {"followers": "12.000"}
    assert case("1.000").metadata == {"followers": "12.500"}


def test_a_shown_field_that_is_no_column_of_its_case_outlives_an_update(label_case):
    bundle = bundle_of(label_case.case_set)
    shown = bundle["cases"][0]["posts"][0]["metadata"] = {"fields": [["forum", "Cooking"]]}
    update(load, label_case.case_set, bundle)
    load(f"id,topic\n{label_case.key},food\n", set="tags", id="id", text="", update=True)
    assert case(label_case.key, "tags").revision.posts[0]["metadata"] == shown
