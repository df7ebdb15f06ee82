"""Flagging, scores, fairness and the safe threshold. In these sets, `a` is the allowed label."""

import io
import json
import re

import pytest
from django.core.management import CommandError, call_command
from django.db.models import F

from moderation.models import Decision
from players.models import Player
from research.comparison import snapshots
from research.comparison.choices import Choices
from research.comparison.snapshots import compare
from tests.moderation.games.test_triage import answer
from tests.research.comparison.rated import make_labelled, rate
from tests.support.cast import begin, make_queue

SCORES = [0.91, 0.02, 0.64, 0.38, 0.11, 0.97]


def labelled(policy, keys, columns=None, *, labels="ab"):
    return make_labelled(policy, keys, columns, labels=labels, allowed_labels=["a"])


def score(case_set, scores, name="tox", answers="ab"):
    given = [answers[each >= 0.5] for each in scores]
    return rate(case_set, name, given, "agent", model_score=scores)


def command(*arguments):
    out = io.StringIO()
    call_command("compare", "--set", "labels", *arguments, stdout=out, stderr=io.StringIO())
    return out.getvalue()


def counts(rates):
    return rates.true_positives, rates.false_negatives, rates.false_positives, rates.true_negatives


def test_scores_at_a_prevalence_which_the_set_remembers_only_when_asked(policy):
    score(case_set := labelled(policy, "baabab"), SCORES)
    (tox,) = json.loads(command("--json", "--prevalence", "0.01"))["players"]
    assert (tox["roc_auc"], tox["average_precision"]) == pytest.approx((0.8889, 0.9167), abs=5e-5)
    assert [tox[k] for k in ("precision", "recall", "false_positive_rate")] == [2 / 3, 2 / 3, 1 / 3]
    assert tox["recall_interval"] == pytest.approx([0.0943, 0.9916], abs=5e-5)
    assert tox["precision_at_prevalence"] == pytest.approx(2 / 101)
    assert tox["per_10000"] == {"caught": 67, "missed": 33, "wrongly_flagged": 3300}
    # It is right on its surest 4 of 6, and needs 59 such cases.
    assert (tox["safe_threshold"], tox["no_safe_threshold"]["more_cases"]) == (None, 83)

    case_set.refresh_from_db()
    assert compare(case_set).players[0].precision_at_prevalence is None
    command("--prevalence", "0.01", "--max-error", "0.6", "--remember")
    case_set.refresh_from_db()
    text = command()
    assert text.splitlines()[2] == compare(case_set).answer
    assert re.search(r"1% need action\n.*\ntox +0.020 +0.001 to 0.544 +67 +33 +3,300", text)
    assert compare(case_set).players[0].safe_threshold.share == 4 / 6


def test_a_threshold_decides_again_in_every_figure_stored_or_not(policy, monkeypatch):
    case_set = labelled(policy, "baabab", {"gender": "ffmmff"})
    score(case_set, [*SCORES[:3], 0.35, *SCORES[4:]])  # As a float32, 0.35 is below 0.35.
    rate(case_set, "ana", "baabab")
    stored = list(Decision.objects.values_list())
    result = compare(case_set, Choices(threshold=0.35))
    tox = next(each for each in result.players if each.scored)
    assert (counts(tox), tox.correct, tox.under_enforcement) == ((3, 0, 1, 2), 5, 0)
    assert [counts(each) for each in tox.curve if each.threshold == 0.35] == [counts(tox)]
    assert (result.pairs[0].raw_agreement, result.splits.total) == (5 / 6, 1)
    assert [(a.action, a.score) for a in result.splits.cases[0].answers] == [
        ("a", None),
        ("b", 0.64),
    ]
    assert result.slices[-1].slices[1].cells[-1].false_negatives == 0
    assert (compare(case_set).splits.total, list(Decision.objects.values_list())) == (2, stored)

    choices = [
        Choices(threshold=0.35, by="gender"),
        Choices(prevalence=0.1, max_error=0.6, by="gender"),
    ]
    direct = [compare(case_set, each).model_dump(exclude={"computed_at"}) for each in choices]
    monkeypatch.setattr(snapshots, "LARGE", 1)
    assert [
        compare(case_set, each).model_dump(exclude={"computed_at"}) for each in choices
    ] == direct


def test_an_answer_that_changes_sides_is_the_models_usual_one_and_not_the_key(policy):
    case_set = labelled(policy, "bcca", labels="abc")
    rate(case_set, "tox", "accb", "agent", model_score=[0.4, 0.9, 0.8, 0.6])
    (tox,) = compare(case_set, Choices(threshold=0.3)).players
    assert [(each.expected, each.action) for each in tox.confusion] == [
        ("a", "b"),
        ("b", "c"),
        ("c", "c"),
    ]


def test_no_unanswered_post_counts_in_a_models_favour(policy):
    case_set = labelled(policy, "a" * 40 + "b" * 40 + "abab" + "ab")
    scores = [0.1] * 40 + [0.9] * 40 + [None] * 6
    rate(case_set, "tox", "a" * 40 + "b" * 40 + "xx##" + "!!", "agent", model_score=scores)
    result = compare(case_set, Choices(threshold=0.5))
    (tox,) = result.players
    assert counts(tox) == counts(tox.curve[1]) == (40, 2, 2, 40)
    assert tox.roc_auc == pytest.approx((40 / 42) ** 2)
    safe = tox.safe_threshold
    assert (safe.share, safe.threshold, safe.allow_below, safe.act_above) == (
        80 / 86,
        0.9,
        0.1,
        0.9,
    )
    assert "counts as a miss" in (notes := " ".join(result.notes))
    assert "Here 50% of posts need action" in notes


@pytest.mark.parametrize("threshold", [None, 0.3, 0.95])
def test_the_cut_offs_pick_out_the_posts_of_the_promise(policy, threshold):
    scores = [(at + 0.37) / 300 for at in range(300)]
    keys = "".join("ab"[each > 0.7 or (each > 0.3 and at % 2)] for at, each in enumerate(scores))
    score(case_set := labelled(policy, keys), scores)
    safe = compare(case_set, Choices(threshold=threshold)).players[0].safe_threshold
    allowed = [key for key, each in zip(keys, scores, strict=True) if each <= safe.allow_below]
    acted = [key for key, each in zip(keys, scores, strict=True) if each >= safe.act_above]
    assert safe.allow_below < (threshold or 0.5) <= safe.act_above
    assert len(allowed) + len(acted) == safe.cases > 100
    assert (allowed.count("b") + acted.count("a")) / safe.cases == safe.error


@pytest.mark.parametrize(
    ("labels", "scores", "allowed"),
    [
        (["spam", "fine"], None, ["fine"]),
        (["up", "down"], [0.9, 0.2], ["down"]),
        (["up", "down"], None, []),
    ],
)
def test_a_set_with_no_allowed_label(policy, labels, scores, allowed):
    case_set = make_labelled(policy, labels, labels=labels)
    rate(case_set, "tox", [labels[0], labels[1]], "agent", model_score=scores)
    result = compare(case_set)
    assert (result.allowed_labels, result.players[0].recall) == (allowed, 1 if allowed else None)
    assert "can set the allowed labels" in " ".join(result.notes)


def test_with_several_labels_what_is_unknown_is_left_out(policy):
    keys = ["a", "a + b?", "(none)", "(none)", "b?", "b"]
    case_set = make_labelled(policy, keys, labels="ab", multi_label=True)
    rate(case_set, "ana", ["b", "(none)", "a", "(none)", "a", "a?"])
    assert counts(compare(case_set).players[0]) == (1, 1, 1, 1)


def test_a_queue_is_one_case_for_the_intervals_and_the_promise(ana, triage_set):
    answer(begin(ana, make_queue(triage_set)), *["approve", "block"] * 3)
    (result,) = compare(triage_set).players
    assert (counts(result), result.recall_interval) == ((2, 2, 1, 1), None)
    Decision.objects.update(action=F("expected"), confidence=0.9)
    Player.objects.update(kind="agent")
    # Six independent answers that are all right would be enough. It takes five such queues.
    (result,) = compare(triage_set, Choices(max_error=0.5)).players
    assert (result.safe_threshold, result.no_safe_threshold.more_cases) == (None, 24)


def test_a_group_is_pointed_out_only_after_the_correction(policy):
    groups = ["women"] * 20 + ["men"] * 20 + ["others"] * 60
    case_set = labelled(policy, "a" * 100, {"target_ident": groups, "topic": groups})
    for name, wrong in [("unfair", 12), ("unlucky", 6), ("ana", 12), ("ben", 10)]:
        answers = "b" * wrong + "a" * (20 - wrong) + "baaaaaaaaa" * 8
        rate(case_set, name, answers, "agent" if name.startswith("un") else "human")
    result = compare(case_set)
    (slices,) = [each for each in result.slices if each.names_groups]
    found = {each.player and result.player(each.player).name: each for each in slices.disparities}
    assert (slices.by, set(found)) == ("target_ident", {None, "ana", "ben", "unfair"})
    assert (found["unfair"].value, found["unfair"].rate, found["unfair"].rest_rate) == (
        "women",
        0.6,
        0.1,
    )
    people, *_, unfair, unlucky = slices.slices[-1].cells
    assert (people.false_positive_rate, people.harmless, people.false_negative_rate) == (
        0.55,
        20,
        None,
    )
    assert unfair.false_positive_rate_interval == pytest.approx((0.3605, 0.8088), abs=5e-5)
    assert (unfair.stands_out, unlucky.stands_out) == (
        ["false_positive_rate"],
        [],
    )  # Alone, p is 0.03.
    assert re.search(r"unfair +women +false positives +20 +0.600 +0.100", command("--by", "topic"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--threshold", "nan"], "The threshold is a number from 0 to 1"),
        (
            ["--prevalence", "1.5", "--remember"],
            "The prevalence is a number from 0 to 1.*1.5 is not",
        ),
        (
            ["--prevalence", "0.1", "--max-error=-0.1", "--remember"],
            "The highest error is a number",
        ),
        (["--prevalence", "0.1", "--by", "colour", "--remember"], "There is no column"),
        (["--remember"], "needs --prevalence or --max-error"),
        (["--runs", "1", "2", "--threshold", "0.4"], "takes no --threshold"),
    ],
)
def test_a_bad_choice_is_refused_and_nothing_is_stored(policy, arguments, cause):
    case_set = labelled(policy, "ab")
    with pytest.raises(CommandError, match=cause):
        command(*arguments)
    case_set.refresh_from_db()
    assert (case_set.prevalence, case_set.max_error) == (None, 0.05)
