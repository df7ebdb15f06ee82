"""Abandoning, cancelling and deleting, and who may."""

import pytest

from players.models import User
from research.comparison.detectors import compare_detectors
from simulation.live import play
from simulation.live.slices import Slice
from simulation.models import Batch, Checkpoint, Reveal, Review, Simulation, Update
from tests.simulation.conftest import frames, work

BATCH = {"preset": "classic", "detector": "wait", "seed": 0, "episodes": 60, "param": "steps=5"}


def parts():
    return [model.objects.count() for model in (Checkpoint, Reveal, Review, Update)]


def test_an_abandoned_simulation_ends_with_its_roles_secret(begin, ana, rhea, signed_in):
    simulation = work(begin())
    path = simulation.get_absolute_url()
    watcher = signed_in(rhea)
    assert "started by <bdi>ana</bdi>" in watcher.get(path).text
    assert "Abandon" not in watcher.get(path).text
    for what in ("abandon", "delete"):
        refused = watcher.post(f"{path}{what}/")
        assert (refused.status_code, "Only ana, who started it" in refused.text) == (403, True)
    assert signed_in(ana).post(f"{path}abandon/").url == path
    assert (frames(simulation)[-1]["status"], parts()[:2]) == ("abandoned", [0, 0])
    assert signed_in(ana).get(f"{path}result/").status_code == 403


def test_a_finished_simulation_cannot_be_abandoned(begin, ana, signed_in):
    done = work(begin("wait", steps=5))
    page = signed_in(ana).post(f"{done.get_absolute_url()}abandon/", follow=True).text
    assert "has finished, so it cannot be abandoned" in page
    assert work(done).is_finished


def test_deleting_leaves_nothing_to_see_even_under_a_worker(begin, ana, root, signed_in):
    simulation = work(begin("random", speed=1), slices=7)
    overtaken = Slice(simulation)
    overtaken.run()
    path = simulation.get_absolute_url()
    signed_in(ana).post(f"{path}delete/")
    assert (overtaken.store(), parts()) == (False, [0] * 4)
    client = signed_in(root)
    assert (client.get(path).status_code, path in client.get("/simulations/").text) == (404, False)


def test_deleting_a_game_does_not_make_its_seed_unknown_again(begin, ana, rhea, signed_in):
    def by_hand():
        waiting = work(begin(steps=5))
        return play.review(simulation=waiting, action=play.InfoNetAction()).simulation

    work(begin("wait", steps=5, owner=rhea))
    play.delete(simulation=by_hand(), by=ana)
    by_hand()
    found = compare_detectors(rhea)
    assert (found.known_seeds, found.deleted, found.worlds) == (1, 1, [])
    assert "1 that was deleted after finishing" in signed_in(rhea).get("/research/infonet/").text


@pytest.mark.parametrize(
    ("before", "do", "after"),
    [
        ("running", "cancel", "cancelled"),
        ("cancelled", "resume", "running"),
        ("running", "delete", "deleted"),
    ],
)
def test_a_batch_is_its_owners_or_an_admins(rhea, root, signed_in, before, do, after):
    path = signed_in(rhea).post("/simulations/batches/", BATCH).url
    Batch.objects.update(status=before)
    colleague = signed_in(User.objects.create_user("rolf", role="researcher"))
    for page in (path, "/simulations/batches/"):
        assert "by <bdi>rhea</bdi>" in colleague.get(page).text
    assert 'name="do"' not in colleague.get(path).text
    assert colleague.post(path, {"do": do}).status_code == 403
    assert Batch.objects.get().status == before
    signed_in(root).post(path, {"do": do})
    assert Batch.objects.get().status == after


def test_a_batch_is_deleted_whole(rhea, signed_in):
    client = signed_in(rhea)
    path = client.post("/simulations/batches/", BATCH).url
    for position in range(45):
        episode = work(Simulation.objects.get(position=position))
    assert client.post(f"{episode.get_absolute_url()}delete/").status_code == 403
    assert "There is no batch yet" in client.post(path, {"do": "delete"}, follow=True).text
    assert list(Simulation.objects.values_list("status", flat=True)) == ["deleted"] * 57
    assert (parts(), client.get(path).status_code) == ([0] * 4, 404)
