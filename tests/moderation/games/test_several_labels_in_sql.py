from itertools import product

import pytest
from django.db.models import Count, Q

from moderation.models import Decision
from moderation.regrading import CURRENT, ORIGINAL, graded
from moderation.rules.label_sets import NONE, LabelSet
from tests.support.cast import begin, label, make_label_case, make_multi_label_set, make_set, revise

# One is within another, and they hold what LIKE and JSON treat as special.
LABELS = ['50% "off"\\_', "C++", "C++ é? ads"]
VERDICTS = [
    LabelSet.of(*([x for x, s in zip(LABELS, said, strict=True) if s == k] for k in "y?")).verdict
    for said in product("yn?", repeat=3)
]


def decided(user, case, pairs):
    episode = label(begin(user, case), "anything")
    episode.decisions.all().delete()
    whose = {"episode": episode, "case": case, "player": user.player, "attempt": 1}
    Decision.objects.bulk_create(
        Decision(position=at, action=action, expected=key, **whose)
        for at, (action, key) in enumerate(pairs)
    )
    return Decision.objects.filter(case=case)


@pytest.fixture
def harms(policy):
    return make_multi_label_set(policy, labels=LABELS)


def test_sql_grades_every_answer_against_every_key_as_the_rules_do(harms, ana):
    pairs = list(product(["", *VERDICTS], VERDICTS))
    decisions = decided(ana, make_label_case(harms, NONE), pairs)
    right = {pair for pair in pairs if harms.game.is_right(harms, *pair)}
    assert len(right) == 7**3  # Of nine ways to answer a label and key it, two are mistakes.
    for key in (CURRENT, ORIGINAL):
        rows = graded(decisions, key)
        assert set(rows.filter(right=True).values_list("action", "expected")) == right
        counts = {True: len(right), False: len(pairs) - len(right)}
        assert dict(rows.values_list("right").annotate(Count("pk"))) == counts
        assert rows.aggregate(n=Count("pk", filter=Q(right=False)))["n"] == counts[False]
    for part in [*LABELS, NONE]:
        found = set(decisions.filter(harms.game.having("action", part)).values_list("action"))
        assert found == {(v,) for v in VERDICTS if part in [v, *harms.game.parts_of(v)]}


def test_a_key_corrected_to_have_an_unknown_regrades_by_what_it_knows(harms, ana):
    case = make_label_case(harms, NONE)
    decisions = decided(ana, case, [(each, NONE) for each in VERDICTS if each[-1] != "?"])
    case.verdict = "C++ + C++ é? ads?"
    case.save()
    revise(case=case, by=None)
    right = graded(decisions).filter(right=True).values_list("action", flat=True)
    assert set(right) == {"C++", "C++ + C++ é? ads"}


def test_a_question_mark_means_nothing_where_a_post_has_one_label(policy, ana):
    single = make_set(policy, "single", task="label", labels=["spam", "spam?"])
    decisions = decided(ana, make_label_case(single, "spam?"), [("spam", "spam?")])
    assert not graded(decisions).get().right
