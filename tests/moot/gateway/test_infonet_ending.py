import pytest

from players.people import tokens
from simulation.live import play
from simulation.models import Simulation


@pytest.mark.parametrize("end", [play.abandon, play.delete])
def test_an_agent_is_told_when_its_owner_has_ended_the_episode(dial, ana, end):
    secret = tokens.issue(user=ana, name="bot", scope="play")
    ask = dial("/envs/infonet", Authorization=f"Bearer {secret}")
    episode = ask("reset")["observation"]["episode_id"]
    end(simulation=Simulation.objects.get(pk=episode), by=ana)
    assert "This episode is over. Call reset" in ask("step")["message"]
