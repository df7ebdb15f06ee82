"""Counts of votes are ratings by unnamed people."""

import pytest

from moderation.models import Case, Decision, VoteCount
from players.models import Player
from tests.moderation.importing.loading import everything, load, refusal, sample

pytestmark = pytest.mark.django_db
VOTED = {"id": "id", "votes": {"spam": "n_spam", "fine": "n_fine"}}
HEADER = "id,text,n_spam,n_fine\n"


def keys():
    return [case.verdict for case in Case.objects.order_by("key")]


def votes(key):
    return dict(VoteCount.objects.filter(case__key=key).values_list("verdict", "count"))


def test_counts_become_ratings_and_keys_but_not_people():
    content = sample("vote-counts.csv")
    report = load(content, **VOTED)
    assert report.facts()["Ratings"] == "15 added; 15 by unnamed people"
    assert keys() == ["spam", "fine", "spam", "fine"]
    assert (votes("1"), votes("3")) == ({"spam": 3}, {"spam": 4, "fine": 2})
    assert (Player.objects.count(), Decision.objects.count()) == (0, 0)
    before = everything()
    assert load(content, **VOTED).ratings.unchanged == 15
    assert everything() == before


def test_only_more_than_half_makes_a_key():
    content = "id,text,n_spam,n_fine,n_hate\n1,A,2,2,0\n2,B,2,1,1\n3,C,3.0,NA,２\n4,D,0,0,\n"
    report = load(content, id="id", votes=VOTED["votes"] | {"hate": "n_hate"})
    assert keys() == ["", "", "spam", ""]
    assert "in 2 cases, so they give no key" in report.notes[-1]


@pytest.mark.parametrize("cell", ["-1", "0.5", "many", "1.000", "100%", "inf", "2000000"])
def test_a_count_that_is_none_is_named_by_its_row(cell):
    message = refusal(f"{HEADER}1,A,1,0\n2,B,1,{cell}\n", **VOTED)
    assert f"Row 3, column “n_fine”: “{cell}” is not a count" in message


def test_other_counts_need_update_and_never_undo_a_ruling(rhea):
    load("id,text,key\n1,A,fine\n", id="id", answer="key", labels=["spam", "fine"])
    load(f"{HEADER}1,,3,0\n2,B,2,1\n", **VOTED, by=rhea)
    changed = f"{HEADER}1,,4,\n2,,,5\n"
    assert "Row 3: The case “2” already has other votes" in refusal(changed, **VOTED)
    assert "Only a curator" in refusal(changed, **VOTED, update=True, by=rhea)
    assert "1 case, which is not the majority" in load(changed, **VOTED, update=True).notes[-1]
    assert (keys(), votes("1"), votes("2")) == (["fine"] * 2, {"spam": 4}, {"spam": 2, "fine": 5})


def test_votes_beside_a_key_and_as_verdicts():
    content = "id,text,key,n_spam,n_fine\n1,A,fine,3,1\n2,B,,3,1\n"
    assert "not among the file's labels" in refusal(content, answer="key", votes={"0": "n_spam"})
    load(content, **VOTED, answer="key", task="review", map={"spam": "remove", "fine": "allow"})
    assert (keys(), votes("1")) == (
        ["allow_content", ""],
        {"remove_content": 3, "allow_content": 1},
    )
