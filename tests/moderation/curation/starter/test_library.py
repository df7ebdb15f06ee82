"""The starter library is complete, can be solved by reading, and cannot be solved without."""

import random
import string
from collections import Counter, defaultdict
from datetime import datetime
from itertools import combinations
from pathlib import Path
from statistics import fmean

import pytest
import yaml
from django.db import transaction

from moderation.curation import starter
from moderation.models import Case
from moderation.rules import review
from moderation.rules.citations import Clause
from players.models import User
from precedents.models import Policy, Precedent
from precedents.search.index import library_of
from precedents.search.models import SynonymGroup
from tests.support.cast import act, begin, search

pytestmark = pytest.mark.django_db
QUERIES, HELD_OUT, TUNING = (
    yaml.safe_load(Path(__file__).with_name(f"{name}.yaml").read_bytes())
    for name in ("queries", "held_out_queries", "tuning_queries")
)


@pytest.fixture(scope="module")
def cases(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock(), transaction.atomic():
        starter.load("starter-review")
        starter.load("starter-synonyms")
        yield list(Case.objects.select_related("revision", "case_set", "deciding_precedent"))
        transaction.set_rollback(True)


@pytest.fixture
def policy(cases):
    return Policy.objects.get()


def post(case):
    return case.revision.posts[0]


def relevant(case):
    return set(case.revision.answer_key["precedents"])


def test_its_size_and_credit(cases, policy):
    assert len(policy.current.clauses) == 12
    assert Counter(case.difficulty for case in cases) == {"easy": 40, "medium": 40, "hard": 40}
    assert Precedent.objects.live().filter(labelled_by="model").count() == 80
    assert policy.labelled_by == cases[0].case_set.labelled_by == "model"
    assert sum(post(c)["metadata"]["is_appeal"] for c in cases if c.difficulty == "hard") > 20
    assert {case.clause_id for case in cases} == set(policy.clauses.values_list("pk", flat=True))
    assert len({case.explanation for case in cases}) == 120


def test_the_deciding_precedent_points_to_the_key(cases):
    for case in cases:
        # A post that deserved only a label has its removal overturned.
        labelled = (case.verdict, case.deciding_precedent.decision) == (
            "overturn_removal",
            "add_warning_label",
        )
        pair = [("case", case.verdict), ("precedent", case.deciding_precedent.decision)]
        assert labelled or len(review.sides(pair)) == 1, case


def test_natural_searches_find_every_relevant_precedent(cases, policy):
    library = library_of(policy.pk)
    for case in cases:
        by_writer, blind = (library.search(query, limit=10) for query in QUERIES[case.key])
        assert relevant(case) <= {*by_writer, *blind}, case
        assert relevant(case).intersection(blind[:3]), case


def share_found(policy, searches):
    """Of (case, query) pairs, those with a relevant precedent among the three results."""
    library = library_of(policy.pk)
    return fmean(
        not relevant(case).isdisjoint(library.search(query, limit=3)) for case, query in searches
    )


@pytest.mark.parametrize("parity", [1, 0], ids=["odd cases", "even cases"])
def test_four_in_five_held_out_descriptions_find_a_relevant_precedent(cases, policy, parity):
    searches = [(case, HELD_OUT[case.key]) for case in cases if int(case.key[2:]) % 2 == parity]
    share = share_found(policy, searches)
    print(f"{share * len(searches):.0f} of {len(searches)}")
    assert len(searches) == 60
    assert share >= 0.8


def test_three_in_four_descriptions_of_the_post_alone_find_one(cases, policy):
    searches = [(case, query) for case in cases for query in TUNING.get(case.key, [])]
    share = share_found(policy, searches)
    print(f"{share * len(searches):.0f} of {len(searches)}")
    assert share >= 0.75


@pytest.mark.parametrize(
    ("query", "clause"),
    [
        ("misinformation", "misleading"),
        ("fraud", "spam_scams"),
        ("dehumanizing", "hate"),
        ("doxing", "harassment"),
        ("racism", "hate"),
        ("lawsuit", "escalation"),
        ("misinfromation", "misleading"),
    ],
)
def test_a_moderators_word_finds_the_clause_that_it_belongs_to(policy, query, clause):
    library = library_of(policy.pk)
    (best,) = library.show(library.search(query, limit=1))
    assert best["policy_clause"] == clause


def test_nonsense_finds_nothing(policy):
    rng, library = random.Random(0), library_of(policy.pk)
    words = ["".join(rng.choices(string.ascii_lowercase, k=rng.randint(5, 10))) for _ in range(500)]
    words += ["lorem ipsum dolor", "xyzzy plugh", "asdf qwerty", "purple monkey dishwasher"]
    assert [word for word in words if library.search(word)] == []


def test_a_query_stuffed_with_synonyms_is_relevant_to_one_case_in_ten(cases, policy):
    rng, library = random.Random(0), library_of(policy.pk)
    phrases = [phrase for group in SynonymGroup.objects.all() for phrase in group.phrases]
    results = [library.search(" ".join(rng.sample(phrases, 90)), limit=3) for _ in range(50)]
    share = fmean(not relevant(case).isdisjoint(found) for found in results for case in cases)
    print(f"relevant to {share:.3f} of cases")
    assert 0.05 < share <= 0.10


def test_every_case_can_be_played_to_090(cases):
    ana = User.objects.create_user("ana")
    for case in cases:
        episode = search(begin(ana, case), QUERIES[case.key][0])
        clause = case.revision.answer_key["clause"]
        assert act(episode, case.verdict, reason="As decided.", clause=clause).score == 0.90, case


def test_no_verdict_is_the_key_of_more_than_30_percent(cases):
    counts = Counter(case.verdict for case in cases)
    assert len(counts) == 6
    assert max(counts.values()) <= 0.30 * len(cases)


def test_twins_differ_in_one_piece_of_context_and_in_their_verdict(cases):
    by_text = defaultdict(list)
    for case in cases:
        by_text[post(case)["text"]].append(case)
    twins = [pair for same in by_text.values() for pair in combinations(same, 2)]
    assert len(twins) >= 15
    for first, second in twins:
        one, other = post(first)["metadata"], post(second)["metadata"]
        differences = {name for name in one | other if one.get(name) != other.get(name)}
        assert len(differences - {"has_media"}) == 1, (first, second)
        assert first.verdict != second.verdict


@pytest.mark.slow
@pytest.mark.either_mode
def test_a_fixed_verdict_with_stuffed_keywords_averages_at_most_012(cases, policy):
    clauses = [Clause(c["key"], c["title"], tuple(c["keywords"])) for c in policy.current.clauses]
    stuffed = [" ".join([clause.title, *clause.keywords]) for clause in clauses]
    tags = " ".join(policy.precedents.values_list("tags__name", flat=True))
    keys = [
        review.Key(case.verdict, case.revision.answer_key["clause"], frozenset(relevant(case)))
        for case in cases
    ]
    rubric, means = review.Rubric(), []
    for query in [" ".join(stuffed), tags, *stuffed]:
        found = library_of(policy.pk).search(query[:1000], limit=3)
        searched = [review.search(review.State(), found, key=key, rubric=rubric) for key in keys]
        for verdict in {*review.REPORT_VERDICTS, *review.APPEAL_VERDICTS}:
            # Every clause at once, and the two that are most often the key's for this verdict.
            common = Counter(key.clause for key in keys if key.verdict == verdict).most_common(2)
            for reason in (" ".join(stuffed), " ".join(clause for clause, _ in common)):
                options = {"reason": reason, "clauses": clauses, "rubric": rubric}
                ends = [
                    review.decide(state, verdict, key=key, **options)
                    for state, key in zip(searched, keys, strict=True)
                ]
                means.append(fmean(end.score for end in ends))
    print(f"best stuffed mean {max(means):.3f}")
    assert 0.05 < max(means) <= 0.12


def features(case):
    """Everything but the prose: numbers, categories, and the length of each note."""
    found = {**post(case), **post(case)["metadata"], "difficulty": case.difficulty}
    found["timestamp"] = datetime.fromisoformat(found["timestamp"]).timestamp()
    del found["text"], found["metadata"]
    prose = ("_context", "_description", "_reasoning", "_text")
    return {name: len(value) if name.endswith(prose) else value for name, value in found.items()}


@pytest.mark.parametrize("appeals", [False, True], ids=["reports", "appeals"])
def test_metadata_alone_gets_at_most_15_points_above_the_majority(cases, appeals):
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import StratifiedGroupKFold, cross_val_predict
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    chosen = [case for case in cases if post(case)["metadata"]["is_appeal"] == appeals]
    table = DictVectorizer(sparse=False).fit_transform(map(features, chosen))
    verdicts = [case.verdict for case in chosen]
    majority = max(Counter(verdicts).values()) / len(chosen)
    # Twins stay in one fold: split up, each would mislead the classifier about the other.
    twins = [post(case)["text"] for case in chosen]
    for model in (
        make_pipeline(StandardScaler(), LogisticRegression(max_iter=500)),
        RandomForestClassifier(60, random_state=0),
    ):
        accuracy = fmean(
            fmean(cross_val_predict(model, table, verdicts, groups=twins, cv=folds) == verdicts)
            for folds in (StratifiedGroupKFold(5, shuffle=True, random_state=n) for n in range(3))
        )
        print(f"{type(model).__name__} {accuracy:.3f}, majority {majority:.3f}")
        assert accuracy <= majority + 0.15
