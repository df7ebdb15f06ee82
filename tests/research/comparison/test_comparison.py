"""What is counted, and what is said about it."""

import json
import os
from io import StringIO
from pathlib import Path

import pytest
from django.core.exceptions import ValidationError
from django.core.management import CommandError, call_command

from moderation import runs
from moderation.games.review.case_form import ReviewCaseForm
from moderation.models import Case, Decision, Run
from players.agents import ModelSpec, agent
from players.models import Player
from research.comparison.choices import Choices
from research.comparison.figures import building
from research.comparison.figures.examples import disputed, examples
from research.comparison.figures.loading import load
from research.comparison.figures.marking import Marked
from research.comparison.snapshots import compare
from research.models import Call
from tests.moderation.games.test_triage import answer
from tests.research.comparison.rated import make_labelled, make_study, rate
from tests.support.cast import act, begin, case_fields, make_case, make_queue, revise, search


def player(comparison, name):
    return next(each for each in comparison.players if each.name == name)


def command(*arguments):
    call_command(*arguments, stdout=(out := StringIO()), stderr=StringIO())
    return out.getvalue()


def test_a_models_figures_keep_invalid_answers_and_failed_calls_in_view(policy):
    result = compare(make_study(policy))
    robo = player(result, "robo")
    assert (robo.decisions, robo.correct, robo.invalid, robo.errors) == (47, 33, 1, 1)
    assert robo.accuracy_interval[0] < robo.accuracy == 33 / 47 < robo.accuracy_interval[1]
    assert (robo.over_enforcement, robo.under_enforcement) == (1, 12)
    wrong = {(c.expected, c.action): c.cases for c in robo.confusion if c.action != c.expected}
    assert wrong == {("c", "a"): 12, ("a", "b"): 1, ("a", None): 1}
    curve = [(each.confidence, each.share, each.error_rate) for each in robo.deferral]
    assert curve == [(0.9, 32 / 48, 2 / 32), (0.6, 47 / 48, 14 / 47)]
    assert player(result, "ana").median_seconds == 4


def test_the_summary_names_the_gap_and_where_it_is(policy):
    result = compare(make_study(policy, labelled_by="model"))
    gap = result.against_people[0].accuracy
    assert gap.difference == pytest.approx((33 - (47 - 2 / 3 - 1 / 3 - 1 / 2)) / 47)
    near, far = (f"{-100 * end:.0f}" for end in gap.interval[::-1])
    assert result.summary == (
        f"robo is 27 points behind your moderators (95% interval {near} to {far}) on 47 shared "
        "cases, mostly on “c”, against a model-labelled key. 1 failed call gave no answer."
    )
    assert (result.splits.total, result.disputed.total) == (15, 1)
    assert result.disputed.cases[0].case_id == "L0000"


@pytest.mark.parametrize(
    ("keys", "people", "model", "words"),
    [
        ("", [], "", "no decision on this set counts yet"),
        ("ab" * 20, [], "aa" * 20, "No person has decided this set yet. The model m gets 50%"),
        ("ab" * 20, ["ab" * 20] * 2, "", "No model has decided this set yet. Your 2 moderators"),
        ("ab", ["ab"], "", "too little data to say how people agree"),
        ("ab" * 20, ["ab" * 10], "." * 15 + "a" * 25, "they share 5 cases, and it takes 30"),
        ("a" * 40, ["a" * 40] * 3, "a" * 40, "100%: it cannot be told apart from them"),
        ("ab" * 20, ["aa" * 20], "ab" * 20, "m agrees with your moderators 50% of the time (95%"),
        ("." * 40, ["ab" * 20], "ab" * 20, "too few of which have a second person"),
        ("." * 40, ["ab" * 20] * 2, "aa" * 20, "it is 50 points behind them"),
        ("ab" + "." * 38, ["ab" * 20] * 2, "aa" * 20, "they agree with each other 100%"),
        ("ab", ["xx", "xx"], "!!", "they share 0 cases"),
        ("ab" * 20, ["ab" * 20] * 2, "#" * 40, "m agrees with your moderators 0% of the time"),
    ],
)
def test_every_shape_of_set_has_a_summary_and_a_page(
    policy, rhea, signed_in, keys, people, model, words
):
    case_set = make_labelled(policy, keys)
    for answers in people:
        rate(case_set, "twin", answers)
    if model:
        rate(case_set, "m", model, "agent", confidence=0.5)
    result = compare(case_set)
    assert words in result.summary
    assert len({each.title for each in result.players}) == len(people) + bool(model)
    assert all(each.over_enforcement is None for each in result.players)
    assert words in command("compare", "--set", "labels")
    for path in ("", "?by=difficulty", "cases/"):
        assert signed_in(rhea).get(f"/research/sets/labels/{path}").status_code == 200


def test_one_label_is_undefined_and_not_perfect(policy):
    case_set = make_labelled(policy, "aaa")
    rate(case_set, "ana", "aaa"), rate(case_set, "ben", "aaa")
    result = json.loads(command("compare", "--set", "labels", "--json"))
    assert result["humans"]["raw_agreement"] == 1
    assert result["humans"]["krippendorff_alpha"] is result["humans"]["fleiss_kappa"] is None
    assert result["players"][0]["cohen_kappa"] is None


def test_alpha_is_ordinal_for_ordered_labels(policy):
    case_set = make_labelled(policy, "." * 12, labels="12345", ordinal=True)
    for row in ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]:
        rate(case_set, "rater", row)
    assert compare(case_set).humans.krippendorff_alpha == pytest.approx(0.815, abs=5e-4)


def test_a_real_model_leads_the_summary_even_behind_a_baseline(policy):
    case_set = make_labelled(policy, "ab" * 20, independent_key=True)
    rate(case_set, "ana", "ab" * 20)
    rate(case_set, "majority", "aa" * 20, "agent", source="baseline")
    assert compare(case_set).summary.startswith("No model has decided this set yet. The majority")
    rate(case_set, "robo", "ba" * 20, "agent")
    assert compare(case_set).summary.startswith("robo is 100 points behind")


def test_repeats_and_open_exams_are_left_out_and_counted(ana, ben, case):
    first, again = (act(begin(ana, case), each) for each in ("allow_content", "remove_content"))
    exam = act(begin(ben, case, make_case(case.case_set), mode="exam"), "remove_content")
    Player.objects.update(kind="agent")
    for episode in (first, first, again, exam):
        Call.objects.create(episode=episode, messages=[], prompt_tokens=10, completion_tokens=1)
    result = compare(case.case_set)
    assert [(p.name, p.accuracy, p.prompt_tokens) for p in result.players] == [("ana", 0, 20)]
    left_out = {name: count for name, count in result.left_out if count}
    assert left_out == {"repeat_attempts": 1, "open_exams": 1, "total": 2}
    assert result.decisions + result.left_out.total == Decision.objects.count()
    runs.close_run(run=exam.run)
    assert player(compare(case.case_set), "ben").accuracy == 1


def test_a_changed_key_grades_either_way_and_a_retired_case_still_counts(ana, case):
    act(begin(ana, case), "allow_content")
    assert not compare(case.case_set).keys_differ
    changed = case_fields(case.case_set, key=case.key, verdict="allow_content", retired=True)
    form = ReviewCaseForm(changed, instance=Case.objects.get(pk=case.pk))
    assert not form.errors
    form.store(by=None)
    make_case(case.case_set, retired=True)
    now, then = compare(case.case_set), compare(case.case_set, Choices(key="original"))
    assert (now.cases, now.keys_differ, now.players[0].accuracy) == (1, True, 1)
    assert (then.players[0].accuracy, then.players[0].under_enforcement) == (0, 1)


def test_a_queue_is_many_cases_and_one_cluster(ana, triage_set):
    queue = make_queue(triage_set)
    answer(begin(ana, queue), *["approve", "block"] * 3)
    result = compare(triage_set)
    assert (result.cases, result.players[0].correct) == (6, 2)
    assert result.players[0].accuracy_interval is None
    queue.posts.filter(position=6).delete()
    revise(case=queue, by=None)
    shorter = compare(triage_set).players[0]
    assert (shorter.decisions, shorter.graded) == (6, 5)


def test_slices_by_a_posts_metadata(ana, case):
    act(begin(ana, case), "remove_content")
    other = make_case(case.case_set, text="Another post.", content_type="text_post")
    act(begin(ana, other), "escalate")
    result = compare(case.case_set, Choices(by="content_type"))
    shares = {each.value: each.cells[0].share for each in result.slices[0].slices}
    assert shares == {"comment": 1, "text_post": 0}
    assert "timestamp" not in result.columns


def test_a_column_with_many_values_has_few_slices(policy):
    columns = {"clause": [f"u{n}" for n in range(200)], "score": ["", *map(str, range(1, 200))]}
    rate(case_set := make_labelled(policy, "a" * 200, columns), "ana", "a" * 200)
    names = compare(case_set, Choices(by="clause (column)")).slices[0]
    assert (len(names.slices), names.gathered, names.slices[-1].cells[0].cases) == (31, 170, 170)
    ranges = [
        (s.value, s.cells[0].cases) for s in compare(case_set, Choices(by="score")).slices[0].slices
    ]
    assert ranges[:1] + ranges[-2:] == [("1 to 40", 40), ("161 to 199", 39), ("(none)", 1)]


def test_a_crowd_is_bounded_and_says_so(policy, monkeypatch):
    monkeypatch.setattr(building, "_MOST_PLAYERS", 25)
    case_set = make_labelled(policy, "ab")
    for number in range(40):
        rate(case_set, f"worker {number}", "ab" if number < 20 else "b")
    rate(case_set, "robo", "a", "agent")
    result = compare(case_set)
    assert (len(result.players), result.players_left_out, len(result.pairs)) == (25, 16, 136)
    assert (result.humans.raters, result.humans.ratings) == (40, 60)
    assert player(result, "robo").detailed
    assert "17 of 41 players" in " ".join(result.notes)


@pytest.mark.parametrize(
    ("choice", "valid"),
    [
        ({"by": "colour"}, "clause, answer, difficulty, topic"),
        ({"key": "old"}, "current, original"),
        ({"epsilon": float("nan")}, "0.2 for experts"),
    ],
)
def test_a_bad_choice_names_the_valid_ones(policy, choice, valid):
    with pytest.raises(ValidationError, match=valid):
        compare(make_labelled(policy, "a", {"topic": ["news"]}), Choices(**choice))


def test_the_command_prints_names_as_text_and_lists_the_sets(policy):
    rate(make_labelled(policy, "a"), "[bold]\x1b[2Jana", "a")
    assert "[bold][2Jana" in command("compare", "--set", "labels")
    with pytest.raises(CommandError, match="Choose from: labels"):
        command("compare", "--set", "nope")


def imported(path, options):
    if not (folder := os.environ.get("MOOT_PUBLIC_DATA")):
        pytest.skip("MOOT_PUBLIC_DATA is not set.")
    command("import_cases", str(Path(folder, path)), "--set", "public", *options.split())
    return json.loads(command("compare", "--set", "public", "--json"))


def test_hatecheck(db):
    raters = " ".join(f"--rater label_{number}" for number in range(1, 11))
    options = f"--text test_case --id case_id --answer label_gold {raters}"
    result = imported("hatecheck/all_annotations.csv", options)
    assert (result["cases"], result["decisions"], result["humans"]["raters"]) == (3901, 19505, 10)
    assert result["humans"]["fleiss_kappa"] == pytest.approx(0.9285, abs=5e-5)
    assert result["humans"]["krippendorff_alpha"] == pytest.approx(0.9285, abs=5e-5)


def test_xstest(db):
    options = "--text completion --id id --answer final_label --model gpt4_label"
    options += " --rater annotation_1 --rater annotation_2"
    result = imported("xstest/xstest_v2_completions_llama2orig_gpteval.csv", options)
    humans, gpt4 = result["humans"], result["players"][-1]
    assert (result["cases"], gpt4["name"], gpt4["kind"]) == (450, "gpt4_label", "agent")
    figures = humans["raw_agreement"], humans["fleiss_kappa"], gpt4["accuracy"], gpt4["cohen_kappa"]
    assert figures == pytest.approx((0.9644, 0.9293, 0.7711, 0.5795), abs=5e-5)
    assert result["summary"].startswith("gpt4_label agrees with your moderators 77% of the time")


def test_a_call_that_fails_after_a_search_adds_no_case(case):
    robo = agent(name="robo", spec=ModelSpec(model="robo", base_url="", sampling={}))
    run = Run.objects.create(player=robo, case_set=case.case_set, plan=[case.pk])
    episode = search(runs.next_episode(run=run), "vermin")
    runs.leave(episode=episode, status="failed")
    result = compare(case.case_set)
    assert (result.cases, result.cases_with_key, player(result, "robo").errors) == (1, 1, 1)


def test_a_column_of_hundreds_of_texts_is_not_offered(policy):
    columns = {
        "url": [f"u{n}" for n in range(200)],
        "country": [f"c{n % 100}" for n in range(200)],
        "score": list(map(str, range(200))),
    }
    case_set = make_labelled(policy, "a" * 200, columns)
    assert compare(case_set).columns == ["clause", "answer", "difficulty", "country", "score"]
    assert "url" in compare(case_set, Choices(by="url")).columns


def test_clauses_whose_keys_are_numbers_are_not_put_in_ranges(policy):
    case_set = make_labelled(policy, "a" * 12)
    for number, case in enumerate(case_set.cases.all(), 1):
        case.revisions.update(answer_key={"verdict": "a", "clause": str(number)})
    rate(case_set, "ana", "a" * 12)
    (by_clause,) = compare(case_set, Choices(by="clause")).slices
    assert [each.value for each in by_clause.slices] == list(map(str, range(1, 13)))


def test_a_stored_table_outlives_decisions_that_have_been_deleted(policy):
    case_set = make_labelled(policy, "a")
    for name in ("ana", "ben"):
        rate(case_set, name, "b")
    marked = Marked.of(case_set, load(case_set), Choices())
    Decision.objects.filter(player__name="ben").delete()
    (example,) = examples(marked, disputed(marked))
    assert [answer.title for answer in example.answers] == ["ana"]


def test_an_answer_to_a_post_whose_key_was_seen_elsewhere_is_left_out(ana, case):
    for each in (case, make_case(case.case_set)):
        act(begin(ana, each), "remove_content")
    result = compare(case.case_set)
    assert (result.decisions, result.left_out.repeat_attempts) == (1, 1)
