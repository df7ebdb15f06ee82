"""A seed and a checkpoint give the episode that they gave in 0.1.0."""

import hashlib
import json
import lzma
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from simulation.engine import DETECTORS, Episode, Events, play, preset
from tests.simulation.engine.playing import Scripted

KEPT = Path(__file__).parents[2] / "releases" / "0.1.0" / "moot.db.xz"
PAUSED = """SELECT episode FROM simulation_checkpoint
    JOIN simulation_simulation ON id = simulation_id WHERE status = 'paused'"""
# Made by running `digest` on 0.1.0.
DIGESTS = {
    ("classic", "most-cited", 150): "92e463653752ba22",
    ("crowd", "synchrony", 150): "c9b897de893f65ec",
    ("city", "random", 15): "750acbb221487a95",
}


def rows(record):
    events = Events.join(record.events)
    return [each.tolist() for each in (events.posts, events.truths, events.citations, events.burns)]


def digest(name, detector, steps):
    record = play(Episode(preset(name, steps=steps), 3), DETECTORS[detector]())
    moves = [[m[k] for k in ("step", "account_id", "action", "params")] for m in record.moves]
    turns = [(turn.flags, turn.reward, turn.f1) for turn in record.turns]
    assert moves
    return hashlib.sha256(json.dumps([rows(record), moves, turns]).encode()).hexdigest()[:16]


@pytest.mark.parametrize(("name", "detector", "steps"), DIGESTS)
def test_a_seed_gives_the_same_events_moves_and_scores(name, detector, steps):
    assert digest(name, detector, steps) == DIGESTS[name, detector, steps]


def test_a_checkpoint_resumes_and_claims_no_reach(tmp_path):
    (tmp_path / "moot.db").write_bytes(lzma.decompress(KEPT.read_bytes()))
    with closing(sqlite3.connect(tmp_path / "moot.db")) as old:
        ((stored,),) = old.execute(PAUSED).fetchall()
    episode = Episode.from_bytes(stored)
    flags = {step: accounts for step, accounts, _ in episode._reviews}
    whole = play(Episode(episode.parameters, episode.seed), Scripted(flags))
    resumed = play(Episode.from_bytes(episode.to_bytes()), Scripted({}))
    assert rows(resumed) == rows(replace(whole, events=whole.events[episode.step :]))
    assert resumed.result == replace(whole.result, reach=None)
