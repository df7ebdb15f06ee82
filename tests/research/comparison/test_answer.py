"""The answer that the page opens with, its what-ifs, and the sections that fit each kind of set."""

import html
import re

import pytest

from moderation.models import CaseSet
from moot.sets.overview import overview_of
from research.comparison.choices import Choices
from research.comparison.snapshots import compare
from tests.research.comparison.rated import make_labelled, make_study, rate
from tests.research.comparison.test_labels_and_votes import vote

PAGE, REMEMBER = "/research/sets/labels/", "/sets/labels/remember/"


def make_scored(policy, **fields):
    """Of 100 violations, robo misses 10. Of 100 harmless posts, it flags the 20 about one group."""
    groups = {"target_group": ["<i>elves</i>"] * 40 + ["dwarves"] * 80 + ["orcs"] * 80}
    fields = {"labels": "ab", "allowed_labels": ["a"]} | fields
    case_set = make_labelled(policy, "ab" * 100, groups, **fields)
    scores = [0.6, 0.99] * 20 + [0.01, 0.99] * 80
    scores[19::20] = [0.3] * 10
    rate(case_set, "robo", ["ab"[each >= 0.5] for each in scores], "agent", model_score=scores)
    return case_set


@pytest.fixture
def client(rhea, signed_in):
    return signed_in(rhea)


def headings(page):
    found = re.findall("<h2.*?</h2>", page.partition("set-tabs")[2], re.DOTALL)
    return [re.sub("<.*?>", "", each).strip() for each in found]


def followed(client, page):
    """One link of each kind whose text is a count, having checked that it lists that many."""
    before = r'<span data-stop="\w+">|disagree on |See all |\d+% <small>'
    count = rf"(?:{before})?(\d+)(?![\d%.]| decisions| votes)"
    links = dict(re.findall(rf'href="({PAGE}cases/\?[^"]+)">{count}', page))
    kinds = {
        re.sub(r"(player|value|expected|action)=\w+|other=\d+", "", each): each for each in links
    }
    for link in kinds.values():
        listed = client.get(html.unescape(link)).context["page"]
        assert listed.paginator.count == int(links[link]), link
    return " ".join(kinds)


def test_a_scored_model_gets_the_answer_first_and_nothing_about_people(policy, client, rhea):
    case_set = make_scored(policy)
    said = (
        "robo can take 85% of a queue like this one with at most 5% wrong: the posts that it "
        "scores 0.99 or more, or 0.01 or less. "
        "It is unfair to “<i>elves</i>”, where it wrongly flags more harmless posts."
    )
    assert compare(case_set).answer == said
    assert overview_of(case_set, rhea).known.startswith(said)
    page = client.get(PAGE).text
    assert f'"finding">{html.escape(said)}' in page
    assert headings(page) == [
        "If robo flagged posts by one threshold",
        "Errors by group: robo",
        "Precision and recall",
    ]
    assert re.findall(r"Above the rest's \d+%", page) == ["Above the rest's 0%"]
    assert not re.search("<i>|No person|moderators", page)


def test_the_answer_says_why_not(policy):
    case_set = make_labelled(policy, "ab" * 100)
    rate(case_set, "mute", "ab" * 20 + "ba" * 5, "agent")
    assert compare(case_set).answer == (
        "mute cannot yet take any of this queue alone with at most 5% wrong: "
        "it gets 20% of its answers wrong, and gives no confidence by which to pick out the safe "
        "ones."
    )
    assert compare(case_set, Choices(max_error=0.3)).answer.endswith(
        "14 more cases for a chance to show that."
    )
    rate(case_set, "brash", "ab" * 90 + "ba" * 10, "agent", confidence=0.9)
    assert compare(case_set, Choices(max_error=0.025)).answer == (
        "Neither model can yet take any of this queue alone with at most 2.5% wrong: "
        "the closer, brash, gets 10% of even its most confident answers wrong."
    )
    rate(case_set, "shy", "ab" * 25, "agent", confidence=[0.9, None])  # It needs 68 more.
    rate(case_set, "brief", "ab" * 20, "agent", confidence=0.9)
    assert compare(case_set).answer.endswith(
        "brief, needs about 19 more cases for a chance to show that."
    )
    assert compare(case_set, Choices(max_error=0.15)).answer.startswith(
        "brief, the best of 4 models, can take 100% of a queue like this one"
    )


def test_a_model_with_no_confidence_is_held_to_the_same_test(policy, client):
    case_set = make_labelled(policy, "ab" * 32)
    rate(case_set, "garbled", "x" * 64, "agent")
    assert compare(case_set).answer.endswith("it gave no valid answer.")
    rate(case_set, "mute", "ab" * 29 + "axx#!!", "agent")
    result = compare(case_set)
    assert result.answer.endswith("at most 5% wrong: every post that it answers.")
    safe = next(each.safe_threshold for each in result.players if each.name == "mute")
    assert (safe.threshold, safe.cases, safe.share, safe.error) == (0, 59, 59 / 64, 0)
    assert "confidence" in followed(client, client.get(PAGE).text)
    for limit, why in [
        (0.04, "about 17 more cases for a chance to"),
        (0, "no number of cases could"),
    ]:
        assert compare(case_set, Choices(max_error=limit)).answer.endswith(f"{why} show that.")


@pytest.mark.parametrize(
    ("violations", "prevalence", "caution"),
    [
        (2, 0.0105, "Deciding alone, it would let through 2 of the 2 violations here."),
        (2, 0.2, "in your queue 20% do, so check it on a random sample of that queue first."),
        (0, None, "says nothing about the violations it would miss."),
    ],
)
def test_a_promise_says_what_rare_harm_hides(policy, client, violations, prevalence, caution):
    keys = "b" * violations + "a" * (200 - violations)
    case_set = make_labelled(policy, keys, labels="ab", allowed_labels=["a"])
    rate(case_set, "idle", "a" * 200, "agent", model_score=0.1)
    said = compare(case_set, Choices(prevalence=prevalence)).answer
    assert said.startswith("idle can take 100%")
    assert said.endswith(caution)
    assert caution in client.get(PAGE, {"prevalence": prevalence or ""}).text


def test_a_classifier_is_not_blamed_for_a_label_that_it_cannot_choose(policy, client):
    keys = ["a", "b", "(none)", "(none)"] * 25 + ["b?"]
    case_set = make_labelled(policy, keys, labels="ab", multi_label=True)
    answers = ["a", "a", "(none)", "(none)"] * 25 + ["(none)"]
    answers[2] = "a"
    rate(case_set, "tox", answers, "agent", model_score=[[0.1, 0.9][a == "a"] for a in answers])
    result = compare(case_set)
    (tox,) = result.players
    assert (tox.safe_threshold.cases, tox.safe_threshold.error, tox.correct) == (100, 0.01, 75)
    assert result.answer.endswith("0.1 or less, as to whether they need action.")
    assert "misflagged" in followed(client, client.get(PAGE).text)


def test_only_a_column_of_groups_is_called_unfair(policy):
    topics = ["art"] * 20 + ["news"] * 20
    columns = {"topic": topics, "gender": "fm" * 20}
    case_set = make_labelled(policy, "a" * 40, columns, labels="ab", allowed_labels=["a"])
    rate(case_set, "robo", "b" * 20 + "a" * 20, "agent")
    assert compare(case_set, Choices(by="topic")).answer.endswith(
        "By “topic”, it wrongly flags more harmless posts in “art”."
    )
    assert "The groups by “gender” are too small to say" in compare(case_set).answer


def test_a_promise_from_part_of_a_set_keeps_its_caveat_in_view(policy, client):
    rate(make_labelled(policy, "a" * 80 + "b" * 20), "robo", "a" * 80, "agent", confidence=0.9)
    in_view = client.get(PAGE).text.partition("<details")[0]
    assert "robo can take 100%" in in_view
    assert "its figures say nothing about the other answers" in in_view


def test_each_count_leads_to_its_cases_at_the_chosen_threshold(policy, client):
    make_scored(policy)
    response = client.get(PAGE, {"threshold": 0.7, "prevalence": 0.01})
    shown = ("threshold", "caught", "missed", "wrongly_flagged", "precision")
    assert [[stop[name] for name in shown] for stop in response.context["slider"].stops[2:5]] == [
        ["0.5", "90", "10", "1,980", "4.3%"],
        ["0.6", "90", "10", "1,980", "4.3%"],
        ["0.7", "90", "10", "0", "100%"],
    ]
    assert response.context["slider"].place == 4
    assert "It is unfair" not in response.text
    kinds = followed(client, response.text) + followed(client, client.get(PAGE).text)
    for kind in ("true_positives", "false_positives", "harmless", "score_below", "confidence"):
        assert kind in kinds


@pytest.mark.parametrize(
    ("error", "prevalence", "query"),
    [
        ("5", "", ""),
        (" 2.5 %", "0,5", "&prevalence=0.005"),
        ("7", "1", "&prevalence=0.01"),
    ],
)
def test_percentages_become_what_ifs_in_the_address(policy, client, error, prevalence, query):
    case_set = make_scored(policy)
    typed = {"by": "answer", "max_error_percent": error, "prevalence_percent": prevalence}
    limit = {"5": "", "7": "&max_error=0.07"}.get(error, "&max_error=0.025")
    response = client.get(PAGE, typed, follow=True)
    assert response.redirect_chain == [(f"{PAGE}?by=answer{limit}{query}", 302)]
    assert response.context["limits"]["max_error_percent"].value() == error.strip(" %")
    assert ("This is a what-if" in response.text) == bool(query)
    case_set.refresh_from_db()
    assert (case_set.max_error, case_set.prevalence) == (0.05, None)


def test_each_form_passes_on_the_choices_that_it_has_no_field_for(policy, client, rhea):
    make_scored(policy, allowed_labels=[], created_by=rhea)
    chosen = {"by": "target_group", "threshold": 0, "prevalence": 1, "max_error": 0, "of": 9}
    for path, count in [(PAGE, 4), (f"{PAGE}cases/", 1)]:
        tab = client.get(path, chosen).text.partition("set-tabs")[2]
        forms = [form for form in tab.split("<form")[1:] if "/runs/new/" not in form]
        names = [re.findall(r'name="(\w+)"', form) for form in forms]
        assert [[each.count(name) for name in chosen] for each in names] == [[1] * 5] * count


def test_a_bad_percentage_is_kept_with_a_message_and_stores_nothing(policy, client, rhea):
    make_scored(policy, created_by=rhea)
    for bad in ("101", "-1", "nan", "a few"):
        typed = {"max_error_percent": "10", "prevalence_percent": bad}
        for response in (client.get(PAGE, typed), client.post(REMEMBER, typed, follow=True)):
            for words in ('value="10"', f'value="{bad}"', "Give a percentage from 0 to 100"):
                assert words in response.text
    assert CaseSet.objects.get().max_error == 0.05


def test_only_its_editor_makes_a_set_remember(policy, client, rhea):
    make_scored(policy, allowed_labels=[])
    typed = {"max_error_percent": "10", "prevalence_percent": "1", "prevalence": 0.3, "of": 1}
    assert REMEMBER not in client.get(PAGE).text
    assert client.post(REMEMBER, typed).status_code == 403

    CaseSet.objects.update(created_by=rhea)
    assert "Say which labels need no action" in client.get(PAGE).text
    assert client.post(REMEMBER, typed).url == f"{PAGE}?of=1"
    for wrong in ([], ["z"], ["a", "b"]):
        response = client.post(REMEMBER, {"allowed_labels": wrong}, follow=True)
        assert "Nothing was saved" in response.text
    page = client.post(REMEMBER, {"allowed_labels": "a"}, follow=True).text
    assert "Say which labels need no action" not in page
    stored = CaseSet.objects.values_list("max_error", "prevalence", "allowed_labels")
    assert stored.get() == (0.1, 0.01, ["a"])
    client.post(REMEMBER, {"prevalence_percent": ""})
    assert stored.get() == (0.1, None, ["a"])


def test_people_keep_their_sentence_and_their_rates_by_group(policy, client, rhea):
    case_set = make_study(policy, allowed_labels=["a"])
    summary = compare(case_set).summary
    assert overview_of(case_set, rhea).against_people == summary
    page = client.get(PAGE, {"by": "topic", "of": "people"}).text
    assert html.escape(summary) in page
    assert headings(page) == ["Errors by group: all people", "Accuracy", "Agreement with people"]
    assert "violations" in followed(client, page)


def test_several_labels_get_a_row_each(policy, client):
    keys = ["a + b", "a", "(none)", "b?", "a + b?", "b"]
    case_set = make_labelled(policy, keys, labels="ab", multi_label=True)
    rate(case_set, "robo", ["a", "a + b", "b", "b", "x"], "agent")
    page = client.get(PAGE).text
    assert headings(page)[:2] == ["Label by label: robo", "Precision and recall"]
    assert re.search(r"Each player\'s flags((?!</table>).)*>1 invalid</a>", page, re.DOTALL)
    assert "What is taken for what" not in page
    kinds = followed(client, page)
    for kind in ("a&amp;show=false_negatives", "b&amp;show=false_positives", "b&amp;show=in_key"):
        assert kind in kinds


def test_votes_are_unnamed_people(policy, client, rhea):
    case_set = make_labelled(policy, ["a", "a", "items"], labels=["a", "items"])
    vote(case_set, {"a": 3}, {"a": 1, "items": 4}, {"items": 1})
    page = client.get(PAGE).text
    assert "the unnamed people who gave 9 votes" in page
    assert "Add your people" not in page
    assert "No decision" not in overview_of(case_set, rhea).known
    kinds = followed(client, page)
    assert set(re.findall(r"show=(\w+)", kinds)) == {"shared", "divided", "disputed"}
    assert "4 votes <span" in client.get(f"{PAGE}cases/").text
    rate(case_set, "robo", "aa", "agent")
    assert "other=people" in followed(client, client.get(PAGE).text)
