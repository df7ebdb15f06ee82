"""Starting a run, its summary and My runs say what the desk said."""

from moderation import runs
from moderation.models import Episode
from tests.moderation.desk.test_desk import send, words
from tests.support.cast import (
    SCAM,
    act,
    begin,
    label,
    make_case,
    make_label_case,
    make_set,
    make_triage_case,
)


def test_the_desk_starts_on_a_difficulty_that_the_first_set_has(ana, signed_in, case_set):
    make_case(case_set, difficulty="medium")
    assert signed_in(ana).get("/desk/").context["form"]["difficulty"].value() == ""
    make_case(case_set, difficulty="easy")
    assert signed_in(ana).get("/desk/").context["form"]["difficulty"].value() == "easy"


def test_a_partly_right_triage_answer_is_not_called_correct(ana, signed_in, triage_set):
    client, episode = signed_in(ana), begin(ana, make_triage_case(triage_set, "medium", SCAM))
    answer = {"verdict": "BLOCK", "category": "spam", "severity": "high"}
    assert "Partly right · 0.70" in words(send(client, episode, "decide", position=1, **answer))
    summary = words(client.get(episode.run.get_absolute_url()))
    assert "Partly right 0.70" in summary
    assert "Correct" not in summary


def test_every_page_rounds_a_mean_alike(ana, signed_in, case):
    scores = [0.35, 0.7, 0.7, 0.1, 0.7, 0.35, 0.35, 0.7, 0.3, 0.7]  # Their mean is 0.495.
    client, run = signed_in(ana), begin(ana, *[case] * len(scores)).run
    for score in scores:
        episode = act(runs.next_episode(run=run), "remove_content")
        Episode.objects.filter(pk=episode.pk).update(score=score)
    assert "mean 0.50" in words(client.get(episode.get_absolute_url()))
    assert "Mean score0.50" in words(client.get(run.get_absolute_url()))
    assert "10 of 10 0.50" in words(client.get("/desk/runs/"))


def test_only_a_run_with_cases_left_is_said_to_have_ended_early(ana, signed_in, case):
    client, whole = signed_in(ana), act(begin(ana, case), "remove_content").run
    assert "Ended early" not in client.get("/desk/runs/").text
    assert "Ended early" not in client.get(whole.get_absolute_url()).text
    run = act(begin(ana, case, case, case), "remove_content").run
    assert "2 of its 3 cases are still to do" in words(client.get(run.get_absolute_url()))
    ended = client.post(run.get_absolute_url(), {"do": "end"}, follow=True)
    assert "Ended early, with 2 of 3 not done" in words(ended)
    assert client.get("/desk/runs/").text.count("Ended early") == 1


def test_a_teams_own_label_is_shown_as_they_wrote_it(ana, signed_in, policy):
    own = make_set(policy, "own", task="label", labels=["remove_content", "FLAG"])
    episode = label(begin(ana, make_label_case(own, "remove_content")), "FLAG")
    feedback, summary = (
        words(signed_in(ana).get(each.get_absolute_url())) for each in (episode, episode.run)
    )
    assert "You chose FLAG; the answer is remove_content" in feedback
    assert "FLAG remove_content" in summary
    assert "Remove" not in summary
