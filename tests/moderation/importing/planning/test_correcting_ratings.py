"""A rater's ratings in a later file: corrected, or brought back after they were erased."""

import pytest

from moderation.models import Decision, Episode
from moot.retention.erasing import erase
from players.models import Player
from tests.moderation.importing.loading import RATED, WIDE, decisions, load, refusal

pytestmark = pytest.mark.django_db
CORRECTED = WIDE.replace("fine,fine,spam", "fine,fine,fine")


def bens():
    return decisions("attempt", "action", "correct", case__key="2", player__name="ben")


@pytest.mark.parametrize("was_added_as_a_later_attempt", [False, True])
def test_a_corrected_rating_is_the_one_that_counts(was_added_as_a_later_attempt):
    load(WIDE, **RATED)
    if was_added_as_a_later_attempt:
        assert "with --update" in load(CORRECTED, **RATED).notes[0]
        assert bens() == [(1, "spam", False), (2, "fine", True)]
    report = load(CORRECTED, **RATED, update=True)
    assert "Ratings: 0 added, 1 corrected, 7 already there" in report.lines()
    assert bens() == [(1, "fine", True)]
    assert Decision.objects.count() == Episode.objects.count() == 8
    assert load(CORRECTED, **RATED, update=True).ratings.unchanged == 8


def test_a_correction_takes_a_curator_and_a_dry_run_makes_none(rhea):
    load(WIDE, **RATED)
    assert "Only a curator" in refusal(CORRECTED, **RATED, update=True, by=rhea)
    assert load(CORRECTED, **RATED, update=True, dry_run=True).ratings.corrected == 1
    assert bens() == [(1, "spam", False)]


def test_reasons_and_confidences_are_corrected_and_an_empty_cell_leaves_them():
    options = {"id": "id", "raters": ["ana"], "reasons": ["why"], "confidences": ["sure"]}
    load("id,text,ana,why,sure\n1,a,ok,Harmless.,0.5\n2,b,ok,Chat.,0.5\n", **options)
    load("id,text,ana,why,sure\n1,a,ok,,0.9\n2,b,,,\n", **options, update=True)
    assert decisions("attempt", "reason", "confidence") == [
        (1, "Harmless.", 0.9),
        (1, "Chat.", 0.5),
    ]


def test_an_invalid_answer_that_has_become_a_label_is_corrected():
    load(WIDE, **RATED)
    load(WIDE, **RATED, labels=["unsure"], update=True)
    assert decisions("action", case__key="2", player__name="bot") == [("unsure",)]


def test_an_erased_rater_does_not_come_back():
    load(WIDE, **RATED)
    erase(Player.objects.get(name="ben"))
    report = load(CORRECTED.replace("ben", "Ben") + "4,Hi,chat,fine,fine,fine,fine\n", **RATED)
    assert "the ratings of “Ben”, who was erased" in report.notes[0]
    assert (Decision.objects.count(), Player.objects.count()) == (10, 3)
    twin = load(WIDE.replace("ben", "cy"), **RATED | {"raters": ["cy"]})
    assert twin.ratings.added == 2


def test_under_another_secret_key_an_erased_rater_is_known_by_their_ratings(settings):
    load(WIDE, **RATED)
    erase(Player.objects.get(name="ben"))
    settings.SECRET_KEY = "that of another site"
    assert "“ben” has every rating of a rater who was erased" in refusal(WIDE, **RATED)
    other = load(CORRECTED.replace("ben", "cy"), **RATED | {"raters": ["cy"]})
    assert other.ratings.added == 2
