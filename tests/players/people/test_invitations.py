import re

import pytest
from django.utils import timezone

from players.models import Invitation, User
from players.people import invitations
from tests.support.cast import PASSWORD


def join(client, link, name="dee", password=PASSWORD, again=PASSWORD):
    return client.post(link, {"username": name, "password": password, "password_again": again})


def link_in(response):
    return re.search(r"/account/join/[\w-]+/", response.text)[0]


def test_the_first_link_creates_the_admin_once(client, db):
    link = invitations.invite_first_admin()
    assert join(client, link).url == "/"
    assert User.objects.get().role == "admin"
    assert client.get("/admin/").status_code == 200
    assert join(client, link, "eve").status_code == 410
    assert invitations.invite_first_admin() is None


def test_a_restart_replaces_the_first_link(client, db):
    old, new = invitations.invite_first_admin(), invitations.invite_first_admin()
    assert (client.get(old).status_code, client.get(new).status_code) == (410, 200)


def test_the_first_link_dies_when_an_admin_is_made_another_way(client, db):
    link = invitations.invite_first_admin()
    User.objects.create_user("root", PASSWORD, role="admin")
    assert join(client, link).status_code == 410


def test_an_invitation_gives_its_role_and_its_secret_is_not_stored(client, root, signed_in):
    fields = {"note": "Dee", "role": "curator"}
    link = link_in(signed_in(root).post("/admin/players/invitation/add/", fields, follow=True))
    assert link.split("/")[-2] not in str(list(Invitation.objects.values()))
    join(client, link)
    dee = User.objects.get(username="dee")
    assert (dee.role, dee.player.name, dee.player.kind) == ("curator", "dee", "human")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"name": "ANA"}, "That name is taken"),
        ({"name": "two words"}, "valid username"),
        ({"name": "x" * 151}, "at most 150"),
        ({"password": "password", "again": "password"}, "too common"),
        ({"again": "something else"}, "passwords differ"),
    ],
)
def test_a_mistake_is_named_and_does_not_spend_the_link(client, ana, changes, message):
    link = invitations.invite(invitation=Invitation(), by=None)
    assert message in join(client, link, **changes).text
    assert join(client, link).status_code == 302


def test_an_expired_link_is_refused(client, db):
    link = invitations.invite(invitation=Invitation(), by=None)
    Invitation.objects.update(expires_at=timezone.now())
    assert "no longer works" in join(client, link).text


def test_of_two_people_on_one_link_only_one_joins(db):
    link = invitations.invite(invitation=Invitation(), by=None)
    first, second = (invitations.find(link.split("/")[-2]) for _ in range(2))
    invitations.accept(invitation=first, username="dee", password=PASSWORD)
    with pytest.raises(invitations.InvitationUsedError):
        invitations.accept(invitation=second, username="eve", password=PASSWORD)


def test_a_password_link_keeps_the_name(client, ana, root, signed_in):
    action = {"action": "make_password_link", "_selected_action": ana.pk}
    link = link_in(signed_in(root).post("/admin/players/user/", action, follow=True))
    join(client, link, "mallory", "a brand new phrase", "a brand new phrase")
    ana.refresh_from_db()
    assert ana.username == "ana"
    assert ana.check_password("a brand new phrase")
