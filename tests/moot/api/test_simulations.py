import pytest

from simulation.engine import DETECTORS
from simulation.live import play
from simulation.models import Simulation


def test_its_owner_abandons_and_deletes_it(ana, rhea, api):
    simulation = play.start(player=play.heuristic("wait"), owner=ana, preset="classic")
    path = f"/api/v1/simulations/{simulation.pk}"
    assert api(rhea).get(path).json()["owner"] == "ana"
    client = api(ana)
    assert client.post(f"{path}/abandon").json()["status"] == "abandoned"
    assert [client.delete(path).status_code, client.get(path).status_code] == [204, 404]


@pytest.mark.parametrize("detector", DETECTORS)
def test_every_built_in_detector_can_be_started(rhea, api, detector):
    api(rhea).post("/api/v1/simulations", {"detector": detector}, content_type="application/json")
    assert Simulation.objects.get().player.name == detector
