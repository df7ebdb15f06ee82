"""A detector sees behaviour, and nothing from which a role could be read off."""

import copy
import json
import pickle
import re

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline

from simulation.engine import PRESETS, Episode, as_data, as_text, preset
from simulation.engine.describing import readable
from tests.simulation.engine.playing import at_a_review, ids, played

SEED = 918_273_645_546_372


def flagged_and_moved(name):
    episode = Episode(preset(name, move_chances=(0.5, 0.5, 0, 0)), SEED)
    at_a_review(episode).review(ids(episode, "propagandist"))
    assert at_a_review(episode).moves
    return episode


@pytest.mark.parametrize("name", ["classic", "crowd"])
def test_the_observation_is_the_same_whatever_the_secrets_are(name):
    episode = flagged_and_moved(name)
    other = copy.deepcopy(episode, {id(episode.texts): episode.texts})
    other.seed, other.moves = 1, []
    other._reviews = [(step, flags, 0) for step, flags, _ in other._reviews]
    for field, array in vars(other._people).items():
        if field != "burned":
            array[...] = 0
    for events in other._recent:
        events.truths[:] = False
    other._activity.pending = other._activity.pending[:0]

    def everything(seen):
        fields = {name: value for name, value in vars(seen).items() if name != "texts"}
        return pickle.dumps(fields), as_text(seen), as_data(seen)

    assert everything(episode.observe()) == everything(other.observe())


@pytest.mark.parametrize("name", PRESETS)
def test_the_text_and_data_name_no_secret_and_are_bounded(name):
    seen = flagged_and_moved(name).observe()
    text, data = as_text(seen), as_data(seen)
    for event in data["events"]:
        event.pop("text", None)
    without_posts = re.sub(r'".*"', "", text) + json.dumps(data)
    secrets = rf"propagandist|amplifier|neutral|truth|reward|MIMIC|PIVOT|seed\"|{SEED}"
    assert not re.search(secrets, without_posts)
    assert len(text) < 100_000
    assert len(data["accounts"]) + data["omitted_accounts"] == seen.accounts
    assert len(data["events"]) + data["omitted_events"] == len(seen.posts) + len(seen.citations)
    assert 0 < len(data["events"]) <= 5000
    assert bool(data["omitted_events"]) == ("accounts are left out" in text) == (name == "city")


def test_an_accounts_number_says_nothing_of_its_role():
    roles = np.array([Episode(PRESETS["classic"], seed).roles for seed in range(1000)])
    assert (roles == 2).mean(axis=0) == pytest.approx([0.2] * 10, abs=0.045)


@pytest.mark.parametrize(("name", "accounts"), [("classic", 1000), ("crowd", 4000)])
def test_words_do_not_tell_propagandists_from_the_others(name, accounts):
    def corpus(seeds):
        texts, labels = [], []
        for seed in seeds:
            episode, events = played(name, seed, accounts=accounts, steps=2)
            texts += [post["text"] for post in readable(events.posts, episode.texts)]
            labels += (episode.roles[events.posts["author"]] == 2).tolist()
        return texts, labels

    model = make_pipeline(CountVectorizer(), LogisticRegression(max_iter=300)).fit(
        *corpus(range(4))
    )
    texts, labels = corpus(range(4, 8))
    assert 0.4 <= roc_auc_score(labels, model.decision_function(texts)) <= 0.6


@pytest.mark.parametrize("name", ["classic", "crowd"])
def test_decoys_change_nothing_in_an_episode(name):
    def outcome(*, decoys):
        episode, events = Episode(preset(name, steps=40, max_flags=4), SEED), []
        suspects = [*ids(episode, "propagandist")[:2], *ids(episode, "neutral")[:2]]
        while not episode.finished:
            events.append(episode.advance(decoys=decoys).to_bytes())
            if episode.awaits_review:
                episode.review(suspects)
        assert episode.moves
        return events, episode.moves, episode.result

    assert outcome(decoys=True) == outcome(decoys=False)
