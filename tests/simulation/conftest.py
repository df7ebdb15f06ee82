import io
import itertools
import json
import zipfile

import pytest

from players.models import Endpoint
from simulation import jobs
from simulation.engine.vocabulary import PERSONAS
from simulation.live import model_calls, play
from simulation.live.stream import frame
from simulation.models import Simulation

UNREAD = "The {}'s reply could not be parsed, and counted as a wait, in {}."


def work(simulation, slices=10_000):
    """Be the worker, until it has nothing to do. Returns the simulation as it then is."""
    for _ in range(slices):
        current = Simulation.objects.get(pk=simulation.pk)
        if current.status != "running":
            break
        jobs.SliceJob(current.pk, current.slices).work()
    return Simulation.objects.get(pk=simulation.pk)


def frames(simulation):
    numbers = simulation.updates.order_by("number").values_list("number", flat=True)
    return [json.loads(frame(simulation.pk, number)) for number in numbers]


def write_bank(folder, text):
    for topic, angle, persona in itertools.product("AB", "01", PERSONAS):
        file = folder / topic / f"angle_{angle}" / f"{persona}.jsonl"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(text))


def streamed(response):
    return b"".join(response.streaming_content)


def unzipped(response):
    with zipfile.ZipFile(io.BytesIO(streamed(response))) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


@pytest.fixture
def begin(ana):
    def start(detector=None, preset="classic", seed=7, speed=0, owner=ana, **changes):
        player = play.heuristic(detector) if detector else owner.player
        return play.start(
            player=player, owner=owner, preset=preset, changes=changes, seed=seed, speed=speed
        )

    return start


@pytest.fixture
def endpoint(db, model):
    model_calls._client.cache_clear()  # An earlier test's server may have had this port.
    return Endpoint.objects.create(name="mock", base_url=model.url)
