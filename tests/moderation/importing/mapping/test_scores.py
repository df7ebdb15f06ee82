"""A column of scores is a classifier, whose stored answer is at 0.5."""

import pytest

from moderation.models import CaseSet
from tests.moderation.importing.loading import KEYED, decisions, everything, load, refusal, sample

pytestmark = pytest.mark.django_db
SCORED = {**KEYED, "scores": ["tox"]}
THREE = "id,text,key,tox\n1,A,spam,0.9\n2,B,hate,0.1\n3,C,spam,\n4,D,ok,NA\n"


def scored(*cells):
    rows = (f'{n},Post {n},{"fine" if n % 2 else "abuse"},"{c}"' for n, c in enumerate(cells))
    return "\n".join(["id,text,key,tox", *rows])


def stored():
    return decisions("action", "model_score", player__kind="agent")


def test_a_column_of_scores():
    content = sample("scores.csv")
    assert "(--score)" in refusal(content, **KEYED, models=["tox"])
    report = load(content, **SCORED)
    assert report.allowed == CaseSet.objects.get().allowed_labels == ["fine"]
    assert (report.samples[0].scores, report.facts()["Models"]) == ({"tox": 0.91}, "tox (6)")
    assert stored() == [
        *[("abuse", 0.91), ("fine", 0.02), ("abuse", 0.64)],
        *[("fine", 0.38), ("fine", 0.11), ("abuse", 0.97)],
    ]
    before = everything()
    assert load(content, **SCORED, update=True).ratings.unchanged == 6
    assert everything() == before


@pytest.mark.parametrize("cells", [("0,5", "1e-2", "0"), ("50%", "1%", "0%"), ("50", "1", "0")])
def test_each_way_to_write_a_score(cells):
    load(scored(*cells, "NaN", ""), **SCORED)
    assert stored() == [("abuse", 0.5), ("fine", 0.01), ("fine", 0.0)]


@pytest.mark.parametrize("cell", ["high", "-0.1", "1.7", "57", "inf", "101%"])
def test_a_score_that_is_none_is_named_by_its_row(cell):
    message = refusal(scored("0.2", cell), **SCORED)
    assert "row 3" in message.lower()
    assert "column “tox”" in message


def test_the_labels_that_a_score_stands_for():
    assert "(--allowed)" in refusal(THREE.replace("ok", "leave"), **SCORED)
    assert "not “ok”" in refusal(THREE, **SCORED, map={"tox": "ok"})
    assert "(--map COLUMN=LABEL)" in refusal(THREE, scores=["tox"], labels=["spam", "hate", "ok"])
    assert "gets “spam”, which is the key's commonest" in load(THREE, **SCORED).notes[-1]
    assert stored() == [("spam", 0.9), ("ok", 0.1)]
    load(THREE, **SCORED, map={"TOX": "hate"}, update=True)
    assert load(THREE, **SCORED).ratings.unchanged == 2
    load("id,text,new\n3,,0.7\n", id="id", scores=["new"])
    assert stored() == [("hate", 0.9), ("ok", 0.1), ("spam", 0.7)]


@pytest.mark.parametrize(
    ("fields", "answers"),
    [
        (
            {"task": "review", "map": {"spam": "remove", "hate": "escalate", "ok": "allow"}},
            ["remove_content", "allow_content"],
        ),
        (
            {
                "task": "triage",
                "map": {"spam": "flag", "hate": "flag", "ok": "approve", "tox": "block"},
            },
            ["BLOCK", "APPROVE"],
        ),
        ({"multi_label": True, "allowed": ["ok"]}, ["spam + hate?", "(none)"]),
    ],
)
def test_scores_in_other_kinds_of_set(fields, answers):
    load(THREE, **SCORED, **fields)
    assert stored() == list(zip(answers, [0.9, 0.1], strict=True))


def test_another_score_is_stored_only_with_update():
    load(scored("0.9", "0.1"), **SCORED)
    report = load(scored("0.8", "0.1"), **SCORED)
    assert report.notes == [
        "Left as stored: 1 score that the file gives differently. --update changes them."
    ]
    assert load(scored("0.8", "0.6"), **SCORED, update=True).ratings.corrected == 2
    assert stored() == [("abuse", 0.8), ("abuse", 0.6)]


@pytest.mark.parametrize(
    ("rows", "fields", "expected"),
    [
        ("1,A,ana,fine,0.7\n1,A,ben,abuse,0.7", {}, [("ana", None), ("ben", None), ("tox", 0.7)]),
        (
            "1,A,ana,fine,\n1,A,b1,abuse,0.3\n1,A,b2,,0.6",
            {"model_raters": ["b1", "b2"]},
            [("ana", None), ("b1", 0.3), ("b2", 0.6)],
        ),
        ("1,A,b1,,0.3\n1,A,b2,,0.6", {"rating": ""}, [("b1", 0.3), ("b2", 0.6)]),
    ],
)
def test_scores_with_one_rating_a_row(rows, fields, expected):
    usual = {"id": "id", "rater_id": "who", "rating": "says", "scores": ["tox"]}
    load(f"id,text,who,says,tox\n{rows}", **usual | fields, labels=["abuse", "fine"])
    assert decisions("player__name", "model_score") == expected
    assert len(stored()) == sum(score is not None for _, score in expected)
    assert stored()[-1][0] == "abuse"


def test_a_classifier_gives_a_case_one_score():
    content = "text,who,says,tox\nA,b1,fine,0.1\nA,b2,abuse,0.2\n"
    message = refusal(content, rater_id="who", rating="says", scores=["tox"])
    assert "Row 3, column “tox”: “0.2” differs" in message


def test_an_exported_score_goes_with_its_rating():
    content = "text,player,action,valid,model_score,blocked,raw_answer\nA,bot,b,true,0.2\nA,ana,a\n"
    load(content, rater_id="player", rating="action", model_raters=["bot"], labels=["a", "b"])
    assert stored() == [("b", 0.2)]
