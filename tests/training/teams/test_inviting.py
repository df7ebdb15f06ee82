import re

from django.test import Client

from players.models import Invitation, Mail, Team, User
from tests.support.cast import PASSWORD

PAGE = "/training/teams/invite/"


def invite(client, people, **fields):
    return client.post(PAGE, {"people": people, "role": "moderator", **fields})


def test_each_new_person_gets_one_link_and_the_rest_are_named(curator, ana, ben):
    team = Team.objects.create(name="Nights")
    User.objects.filter(pk=ben.pk).update(email="Ben@x.org", is_active=False)
    invite(curator, "fay@x.org")
    people = 'Dee "D" <dee@x.org>\n=Eve\nDEE@x.org\nAna\nben@x.org\nfay@x.org\nAna <a2@x.org>'
    page = invite(curator, people, team=team.pk).text
    for said in [
        "dee@x.org</bdi> is listed more than once",
        "Ana</bdi> already has an account",
        "ben@x.org</bdi> has an account that is not active",
        "fay@x.org</bdi> already has an invitation",
    ]:
        assert said in page
    links = re.findall(r"/account/join/[\w-]+/", page)
    assert len(set(links)) == 3
    assert "\n&#x27;=Eve\t\thttp" in page  # The links are for pasting into a spreadsheet.
    assert not Mail.objects.exists()
    Client().post(links[0], {"username": "dee", "password": PASSWORD, "password_again": PASSWORD})
    assert list(team.members.values_list("email", "role")) == [("dee@x.org", "moderator")]


def test_one_bad_line_invites_nobody_and_keeps_the_list(curator):
    page = invite(curator, "dee@x.org\neve@x").text
    assert "Line 2" in page
    assert "dee@x.org\neve@x</textarea>" in page
    assert not Invitation.objects.exists()


def test_a_curator_gives_sees_and_revokes_only_moderators(curator, root, ana, signed_in):
    assert invite(signed_in(ana), "dee@x.org").status_code == 403
    assert "role" in invite(curator, "dee@x.org", role="curator").context["form"].errors
    invite(signed_in(root), "boss@x.org", role="admin")
    invite(signed_in(root), "dee@x.org")
    assert "boss@x.org" not in curator.get(PAGE).text
    for pk in [*Invitation.objects.values_list("pk", flat=True), "9" * 30, "x"]:
        curator.post(PAGE, {"revoke": pk})
    assert Invitation.objects.get().email == "boss@x.org"
