import itertools

import pytest

from simulation.engine import DETECTORS, Episode, Events, as_data, as_text, play, preset
from tests.simulation.engine.playing import at_a_review, without_evidence


def waited(steps, **changes):
    """An episode of crowd after these steps with no flag, and its events."""
    episode, events = Episode(preset("crowd", **changes), 2), []
    while episode.step < steps:
        if episode.awaits_review:
            episode.review([])
        events.append(episode.advance())
    return episode, events


def pairs_of(account, citations):
    """The close pairs and all pairs, one by one."""
    own = citations[citations["author"] == account][["post", "step"]].tolist()
    gaps = [abs(a[1] - b[1]) for a, b in itertools.combinations(own, 2) if a[0] == b[0]]
    return sum(gap <= 1 for gap in gaps), len(gaps)


def shown_pairs(episode):
    shown = {each["account_id"]: each["figures"] for each in as_data(episode.observe())["evidence"]}
    assert shown
    return {account: (each["close_pairs"], each["pairs"]) for account, each in shown.items()}


def test_the_data_and_the_text_count_the_whole_episode():
    episode, events = waited(60)
    citations, text = Events.join(events).citations, as_text(episode.observe())
    for account, shown in shown_pairs(episode).items():
        close, pairs = pairs_of(account, citations)
        assert shown == (close, pairs)
        assert f"\naccount {account} has {close} of {pairs} pairs close" in text


def test_an_account_under_a_flag_gives_up_its_place():
    episode, _ = waited(60)
    first = episode.observe().standing_out[0]
    episode.review([first])
    assert first not in at_a_review(episode).observe().standing_out


@pytest.mark.parametrize("detector", DETECTORS)
def test_counting_only_what_a_detector_reads_changes_no_flag(detector):
    def flags(*, history):
        episode = Episode(preset("crowd", steps=60), 2)
        return [each.flags for each in play(episode, DETECTORS[detector](), history=history).turns]

    assert flags(history=False) == flags(history=True)


@pytest.mark.parametrize("steps", [3, 42, 45])
def test_evidence_that_was_not_saved_is_counted_again_from_the_history(steps):
    episode, events = waited(steps)
    saved = without_evidence(episode.to_bytes())
    later = waited(steps + 7)[1][steps:]  # Stored by another process since.
    opened = Episode.from_bytes(saved, history=[Events.join(events + later)])
    assert at_a_review(opened).to_bytes() == at_a_review(episode).to_bytes()


def test_with_no_history_the_evidence_says_where_it_starts():
    episode = Episode.from_bytes(without_evidence(waited(22)[0].to_bytes()))
    while episode.step < 70:
        episode.review([]) if episode.awaits_review else episode.advance()
    citations = Events.join(waited(70)[1]).citations
    citations = citations[citations["step"] - citations["delay"] >= 15]
    assert "stand out most since step 15." in as_text(episode.observe())
    assert all(shown == pairs_of(a, citations) for a, shown in shown_pairs(episode).items())
