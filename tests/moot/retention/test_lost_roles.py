"""Nothing that a user set up goes on acting with a role that they have lost."""

import pytest

from moot.retention import erasing
from players.agents import BaselineSpec
from players.models import Invitation, Role, User
from players.people import invitations
from research.evaluations import services as evaluations
from simulation.batches import services as batches
from simulation.live import play
from tests.players.people.test_invitations import join
from tests.support.cast import PASSWORD, edit


@pytest.fixture
def maker(root):
    return User.objects.create_user("maker", PASSWORD, role="admin")


@pytest.fixture(params=["deactivated", "demoted", "erased"])
def lose_role(request, maker, root, signed_in):
    return {
        "deactivated": lambda: edit(signed_in(root), maker, is_active=None),
        "demoted": lambda: edit(signed_in(root), maker, role="moderator"),
        "erased": lambda: erasing.erase(maker.player),
    }[request.param]


def test_their_links_stop_working(client, maker, ana, lose_role):
    links = [invitations.invite(invitation=Invitation(role=role), by=maker) for role in Role.values]
    links.append(invitations.invite_to_set_password(user=ana, by=maker))
    assert {client.get(link).status_code for link in links} == {200}
    lose_role()
    assert {join(client, link).status_code for link in links} == {410}
    User.objects.filter(pk=maker.pk).update(role="admin", is_active=True)
    assert {join(client, link).status_code for link in links} == {410}


def test_a_link_is_judged_by_its_makers_role_when_it_is_used(client, maker):
    links = {r: invitations.invite(invitation=Invitation(role=r), by=maker) for r in Role.values}
    opened = invitations.find(links["admin"].split("/")[-2])
    User.objects.filter(pk=maker.pk).update(role="curator")
    assert [r for r, link in links.items() if client.get(link).status_code == 200] == ["moderator"]
    with pytest.raises(invitations.InvitationUsedError):
        invitations.accept(invitation=opened, username="dee", password=PASSWORD)


def test_their_evaluations_and_batches_are_cancelled(maker, root, case, lose_role):
    def start(user):
        evaluation, _ = evaluations.start(
            case_set=case.case_set,
            difficulty="",
            cases=[case.pk],
            name="random",
            spec=BaselineSpec(baseline="random"),
            by=user,
            fresh=True,
        )
        fields = {"owner": user, "player": play.heuristic("random"), "first_seed": 0, "episodes": 1}
        return [evaluation, batches.start(preset="classic", changes={}, **fields)]

    work = [*start(maker), *start(root)]
    lose_role()
    for each in work:
        each.refresh_from_db()
    assert [each.status for each in work] == ["cancelled", "cancelled", "queued", "running"]
