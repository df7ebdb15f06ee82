"""Nothing that a player is sent depends on the key before the rules reveal it."""

import re

import pytest

from moderation import play, runs
from moderation.models import Episode
from tests.support.cast import EXPLANATION, act, begin, make_case, search


@pytest.fixture
def twins(case_set, policy):
    """Two cases that differ only in their keys."""
    other_key = {
        "verdict": "allow_content",
        "clause": policy.clauses.get(key="satire").pk,
        "deciding_precedent": policy.precedents.get(key="P-003").pk,
        "explanation": "Quite another explanation.",
    }
    return make_case(case_set), make_case(case_set, **other_key)


def everything_sent(client, episode):
    pages = [episode.get_absolute_url(), episode.run.get_absolute_url()]
    text = "".join(client.get(url).text for url in pages)
    text += play.observe(play.episodes().get(pk=episode.pk)).model_dump_json()
    return re.sub(rf'{episode.pk}|/runs/\d+|value="\w{{64}}"|\d\d:\d\d', "", text)


def test_an_open_case_looks_the_same_whatever_its_key(ana, signed_in, twins):
    first, second = (everything_sent(signed_in(ana), begin(ana, case)) for case in twins)
    assert "vermin" in first
    assert first == second


def test_an_open_exam_looks_the_same_whatever_was_right(ana, signed_in, twins):
    client, sent = signed_in(ana), []
    for case in twins:
        episode = search(begin(ana, case, case, mode="exam"), "vermin")
        during = everything_sent(client, episode)
        act(episode, "remove_content", reason="hate")
        following = runs.next_episode(run=episode.run)
        sent.append([during, *(everything_sent(client, each) for each in (episode, following))])
    assert sent[0] == sent[1]
    for url in ["/", "/desk/runs/"]:
        assert not re.search(r"\b0\.\d\d\b", client.get(url).text)


def test_closing_an_exam_shows_its_feedback(ana, signed_in, case):
    episode = act(begin(ana, case, case, mode="exam"), "remove_content", reason="hate")
    client = signed_in(ana)
    assert "0.60" in client.post(episode.run.get_absolute_url(), {"do": "end"}, follow=True).text
    assert EXPLANATION in client.get(episode.get_absolute_url()).text


def test_nobody_sees_or_touches_anothers_run(ana, ben, root, signed_in, case):
    before = everything_sent(signed_in(ben), begin(ben, case))
    episode = act(begin(ana, case, case), "escalate", reason="Ana's own reason")
    following = runs.next_episode(run=episode.run)
    assert everything_sent(signed_in(ben), begin(ben, case)) == before
    for client in (signed_in(ben), signed_in(root)):
        for url in [each.get_absolute_url() for each in (episode, following, episode.run)]:
            assert client.get(url).status_code == 404
            assert client.post(url, {"do": "skip"}).status_code == 404
    assert Episode.objects.get(pk=following.pk).is_open


def test_a_moderator_cannot_search_keys_through_the_admins_autocomplete(ana, signed_in, case):
    query = {"app_label": "moderation", "model_name": "case", "field_name": "deciding_precedent"}
    assert signed_in(ana).get("/admin/autocomplete/", query, follow=True).status_code == 403
