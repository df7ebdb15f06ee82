"""Posts with several labels, from a column for each or from lists."""

import json

import pytest

from moderation.importing.mapping.label_lists import listed_in
from moderation.importing.set_file import dump
from moderation.models import Case, CaseSet
from precedents.models import Precedent
from tests.moderation.importing.loading import case, decisions, everything, load, refusal, sample
from tests.support import cast

pytestmark = pytest.mark.django_db
COLUMNS = {"id": "id", "answer": ["insult", "threat"]}
LISTS = {"id": "id", "text": "text", "answer": "key", "raters": ["ana", "ben"]}
SEVERAL = {"id": "id", "answer": "key", "multi_label": True}
LONG = "id,text,who,insult,threat\n1,Pay up,ana,1,\n1,Pay up,ben,no,yes\n2,Hi,ana,,\n"
BY_ROW = {"id": "id", "rater_id": "who", "rating": ["insult", "threat"]}


def keys():
    return list(Case.objects.order_by("key").values_list("verdict", flat=True))


def keyed(*cells):
    rows = (f'{n},Post {n},"{cell.replace(chr(34), 2 * chr(34))}"' for n, cell in enumerate(cells))
    return "\n".join(["id,text,key", *rows])


def test_a_column_for_each_label():
    content = sample("label-columns.csv")
    assert "(--multi-label)" in refusal(content, **COLUMNS)
    report = load(content, **COLUMNS, multi_label=True)
    assert (report.labels, report.multi_label, report.notes) == (["insult", "threat"], True, [])
    assert keys() == ["insult + threat", "(none)", "insult + threat?", "threat"]
    before = everything()
    assert load(content, **COLUMNS).cases.unchanged == 4
    assert everything() == before


def test_lists_in_cells():
    content = sample("label-lists.jsonl")
    assert "Row 1, column “key”" in (message := refusal(content, **LISTS))
    assert "(--multi-label)" in message
    assert load(content, **LISTS, multi_label=True).labels == ["insult", "threat"]
    assert decisions("correct", player__name="ana") == [(True,)] * 4
    assert decisions("action", "error", player__name="ben") == [
        ("threat", "under_enforcement"),
        ("(none)", ""),
        ("insult", ""),
    ]


@pytest.mark.parametrize(
    "cells",
    [
        ('["b", "A"]', "[]", '["a"]'),
        ("['b', 'a']", "[]", "['a']"),
        ("['b' 'a']", "[]", "['a']"),
        ("[b, a]", "[]", "[a]"),
        ("{'b', 'a'}", "set()", "{'a'}"),
        ('c("b", "a")', "character(0)", "a"),
        ("a + b", "(none)", "a"),
        ("b, a", "None", "a"),
        ("b;a;", "none", "a"),
        ("b|a", "(none)", "a."),
    ],
)
def test_each_way_to_write_a_list(cells):
    assert load(keyed(*cells, "NA", ""), **SEVERAL).labels == ["a", "b"]
    assert keys() == ["a + b", "(none)", "a", "", ""]


def test_words_in_brackets_are_not_a_list():
    assert list(map(listed_in, ["[deleted]", "(1)", "[{}]", '["\\ud800"]'])) == [None] * 4
    assert listed_in("""["a, b", 'it\\'s', 7]""") == ["a, b", "it's", "7"]


def test_a_word_can_mean_no_label_and_a_label_can_hold_a_comma():
    content = keyed("fine", "hate, mild", "spam + hate, mild?")
    labels = ["spam", "hate, mild"]
    load(content, **SEVERAL, labels=labels, allowed=["fine"])
    assert keys() == ["(none)", "hate, mild", "spam + hate, mild?"]
    assert not CaseSet.objects.get().allowed_labels


def test_label_columns_take_their_names_from_an_object_or_a_map():
    row = {"text": "Hi", "gold": {"insult": True, "thr": False}, "ana": ["threat"]}
    fields = {"text": "text", "answer": ["gold.insult", "gold.thr"], "raters": ["ana"]}
    report = load(json.dumps([row]), **fields, multi_label=True, map={"gold.thr": "threat"})
    assert (report.labels, decisions("action")) == (["insult", "threat"], [("threat",)])


def test_ticks_leave_the_rest_unknown_and_say_so():
    report = load("id,text,insult,threat\n1,A,x,\n2,B,,\n", **COLUMNS, multi_label=True)
    assert keys() == ["insult + threat?", ""]
    assert "fill those cells with 0" in report.notes[0]


@pytest.mark.parametrize(
    ("content", "fields", "message"),
    [
        (keyed('["a"]', "b"), {}, "Row 3, column “key”: “b” is a word, but row 2 has a list"),
        (keyed('["a"]', '["a", "b"'), {}, 'Row 3, column “key”: “["a", "b"” is not a list'),
        (keyed('["a"]', "[0, 1, 0]"), {}, "Row 3, column “key”: “[0, 1, 0]” does not name"),
        (keyed("a", "a, c"), {"labels": ["a"]}, "Row 3, column “key”: “c” is not one of “a”"),
        (keyed("1", "0", "0.3"), {}, "Row 4, column “key”: “0.3” does not say whether"),
        (keyed('["a + b"]'), {}, "cannot be one of several"),
        (keyed(json.dumps([f"l{n}" for n in range(101)])), {}, "over 100 different"),
        (keyed(json.dumps([f"l{n}" for n in range(900)])), {}, "over 100 different"),
        (keyed("a"), {"ordinal": True}, "--ordinal does not apply"),
        (keyed("a"), {"votes": {"a": "id"}}, "--votes does not apply"),
        (keyed("a"), {"task": "review"}, "--multi-label does not apply to a review set"),
    ],
)
def test_refusals(content, fields, message):
    assert message in refusal(content, **SEVERAL, **fields)


def test_a_set_of_single_labels_takes_no_lists():
    load(keyed("a", "b", "[]"), id="id", answer="key")
    assert keys() == ["a", "b", ""]
    assert "need a new set" in refusal(keyed("a"), **SEVERAL)
    assert "are lists" in refusal(keyed('["a", "b"]'), id="id", models=["key"])


def test_a_models_unreadable_list_is_invalid():
    content = 'id,text,key,bot\n1,A,"a, b","[""b""]"\n2,B,a,I cannot say\n3,C,b,"[""c""]"\n'
    load(content, **SEVERAL, models=["bot"])
    assert decisions("action", "details") == [
        ("b", {}),
        ("", {"raw": "I cannot say"}),
        ("", {"raw": '["c"]'}),
    ]


def test_a_key_is_filled_in_freely_but_changed_only_with_update():
    load(sample("label-columns.csv"), **COLUMNS, multi_label=True)
    load("id,text,threat,why\n3,,0,Rude\n", id="id", answer="threat")
    assert case("3").verdict == "insult"
    changed = "id,text,insult,threat\n1,,,0\n"
    assert "Row 2, column “insult”: The case “1” is already there" in refusal(changed, **COLUMNS)
    load(changed, **COLUMNS, update=True)
    assert case("1").verdict == "insult"


def test_a_new_column_is_unknown_in_all_that_was_stored():
    load(sample("label-lists.jsonl"), **LISTS, multi_label=True)
    rulings = "id,text,insult,threat\np1,You fool,1,0\n"
    load(rulings, **COLUMNS, precedents=True)
    Case.objects.filter(key="3").update(own_precedent=Precedent.objects.get())
    report = load("id,text,spam\n2,,1\n5,Pills,1\n", id="id", answer="spam")
    assert "unknown in all that was stored before: “spam”" in report.notes[0]
    assert keys() == [
        *("insult + threat + spam?", "spam", "insult + spam?", "threat + spam?"),
        "spam + insult? + threat?",
    ]
    assert case("4").revision.answer_key["verdict"] == "threat + spam?"
    assert Precedent.objects.get().decision == "insult + spam?"
    assert decisions("action", case__key="2") == [("spam?",), ("spam?",)]
    assert load(rulings, **COLUMNS, precedents=True).precedents.unchanged == 1


def test_a_curators_key_stays_theirs_when_it_gains_an_unknown_label(curator):
    load(sample("label-lists.jsonl"), **LISTS, multi_label=True, labelled_by="model")
    cast.edit(
        curator, CaseSet.objects.get().game.curation.model.objects.get(key="2"), label=["threat"]
    )
    load("id,text,spam\n5,Pills,1\n", id="id", answer="spam")
    labellers = [case(key).labeller_of(case(key).verdict, "") for key in "24"]
    assert (case("2").verdict, case("4").verdict) == ("threat + spam?", "threat + spam?")
    assert labellers == ["people", "model"]


def test_no_answer_comes_to_deny_a_label_that_it_was_not_offered(ana, curator):
    load(sample("label-lists.jsonl"), **LISTS, multi_label=True)
    team, column = CaseSet.objects.get(), "id,text,spam\n2,,1\n"
    whole = json.loads(b"".join(dump(team)))
    whole["set"]["labels"].append("spam")

    def by_hand():
        return str(cast.edit(curator, team, labels="insult\nthreat\nspam").context["errors"])

    assert "a column for that label" in by_hand()
    assert "a column for that label" in refusal(json.dumps(whole), update=True)
    cast.begin(ana, case("2"))
    for message in (
        by_hand(),
        refusal(json.dumps(whole), update=True),
        refusal(column, id="id", answer="spam", dry_run=True),
        refusal("id,text,key\n9,Pills,spam\n", id="id", answer="key", labels=["spam"]),
    ):
        assert "“spam” cannot be added: this set has been played" in message
    assert cast.edit(curator, team, labels="threat\ninsult").status_code == 302


def test_one_rating_a_row_with_a_column_for_each_label():
    assert "--rating is given twice" in refusal(LONG, **BY_ROW)
    load(LONG, **BY_ROW, multi_label=True)
    assert decisions("player__name", "action") == [("ana", "insult + threat?"), ("ben", "threat")]
    assert load(LONG, **BY_ROW).ratings.unchanged == 2
    more = "id,text,who,insult,threat\n1,,ana,,0E+00\n1,,ben,1,\n"
    report = load(more, **BY_ROW)
    assert (report.ratings.corrected, report.ratings.changed) == (1, 1)
    assert decisions("action", "attempt") == [("insult", 1), ("threat", 1), ("insult + threat?", 2)]
    load(more, **BY_ROW, update=True)
    assert decisions("action", "attempt") == [("insult", 1), ("insult + threat", 1)]
