import io

import pytest
from django.core.management import call_command
from django.test import Client

from moot import settings as defaults
from moot.retention import erasing
from players.activity.models import Activity, Kind
from players.models import Invitation, Team, User
from players.people import invitations, tokens
from tests.players.single_sign_on.conftest import who
from tests.support import cast

VERIFIED = {"email": "ana@example.com", "email_verified": True}


def test_a_matching_name_or_address_never_opens_an_account(sign_on, root):
    User.objects.update(email="ana@example.com")
    assert who(sign_on("s1", preferred_username="ROOT", **VERIFIED)) == ("root-2", "moderator")
    assert who(sign_on("s1", preferred_username="renamed")) == ("root-2", "moderator")
    assert who(sign_on("s2", name="<b>Zoë</b> 李")) == ("b-zoë-b-李", "moderator")
    assert User.objects.get(pk=root.pk).check_password(cast.PASSWORD)


def test_by_default_a_newcomer_needs_an_invitation_or_a_role(provider, sign_on, settings):
    settings.MOOT_OIDC_INVITED_ONLY = defaults.MOOT_OIDC_INVITED_ONLY
    assert (sign_on("s1", **VERIFIED).status_code, User.objects.count()) == (403, 0)
    provider.configure(ROLE_CLAIM="groups")
    assert who(sign_on("s1", groups=["curator"])) == ("s1", "curator")
    settings.MOOT_OIDC_INVITED_ONLY = "yes"
    assert who(sign_on("s2", groups=["curator"])) is None


def test_an_admin_who_tries_anothers_link_keeps_their_account(sign_on, root, ana, ben, signed_in):
    sign_on("s1", signed_in(root), link="")
    User.objects.filter(pk=ben.pk).update(role="admin")
    for owner, maker in [(ben, root), (ana, None)]:
        link = invitations.invite_to_set_password(user=owner, by=maker)
        assert f"This link is for {owner}" in sign_on("s1", link=link).text
    assert who(sign_on("s1")) == ("root", "admin")
    sign_on("s2", preferred_username="ana")
    assert who(sign_on("s2", link=link)) == ("ana", "moderator")


@pytest.mark.parametrize(("role", "is_kept"), [("moderator", True), ("admin", False)])
def test_a_link_gives_no_old_token_a_new_role(provider, sign_on, ana, role, is_kept):
    provider.configure(ROLE_CLAIM="groups")
    secret = tokens.issue(user=ana, name="hers", scope="full")
    link = invitations.invite_to_set_password(user=ana, by=None)
    assert who(sign_on("s1", link=link, groups=[role])) == ("ana", role)
    assert bool(tokens.find(secret)) == is_kept


def test_a_subject_of_another_issuer_is_another_person(sign_on, root):
    User.objects.update(oidc_issuer="https://former.example", oidc_subject="s1")
    assert who(sign_on("s1")) == ("s1", "moderator")


def test_connecting_keeps_the_account_and_takes_over_from_a_second_one(sign_on, cleo, signed_in):
    second = sign_on("s1", preferred_username="cleo")
    link = invitations.invite_to_set_password(user=cleo, by=None)
    assert who(sign_on("s1", signed_in(cleo), link="")) == ("cleo", "curator")
    assert (who(second), who(sign_on("s1"))) == (None, ("cleo", "curator"))
    assert not User.objects.get(pk=cleo.pk).has_usable_password()
    assert Client().get(link).status_code == 410


def test_the_role_follows_the_claim_at_each_sign_in(provider, sign_on):
    provider.configure(ROLE_CLAIM="access.moot.app.roles", ROLES="it=admin, leads=curator")

    def holding(roles):
        return sign_on("s1", access={"moot.app": {"roles": roles}})

    assert (holding("admin").status_code, User.objects.count()) == (403, 0)
    assert who(holding(["leads", "it", 7])) == ("s1", "admin")
    invitations.invite(invitation=Invitation(role="admin"), by=User.objects.get())
    assert who(holding("leads")) == ("s1", "curator")
    assert not Invitation.objects.exists()
    assert "no role in Moot" in holding([]).text
    assert User.objects.get().role == "moderator"
    provider.configure(ROLE_CLAIM="groups", ROLES="it=admin,*=researcher")
    assert who(holding([])) == ("s1", "researcher")


def test_an_invitation_is_accepted_by_its_link_or_a_verified_address(sign_on, root, settings):
    settings.MOOT_OIDC_INVITED_ONLY = "yes"
    team = Team.objects.create(name="Nights")

    def invite(role, **more):
        return invitations.invite(invitation=Invitation(role=role, team=team, **more), by=root)

    link = invite("curator")
    assert who(sign_on("s1", link=link)) == ("s1", "curator")
    assert "has been used" in sign_on("s2", link=link).text
    invite("researcher", email="Ana@example.com")
    assert "for an invitation" in sign_on("s2", email="ana@example.com").text
    invite("admin", email="it@it.example")
    assert who(sign_on("s3", email="it@\u0131t.example", email_verified=True)) is None
    Invitation.objects.filter(role="admin").delete()
    assert who(sign_on("s2", **VERIFIED)) == ("ana", "researcher")
    assert team.members.count() == 2
    assert who(sign_on("s1", link=invite("moderator"))) == ("s1", "curator")
    assert not invitations.usable().exists()
    assert Activity.objects.filter(kind=Kind.LINK_USED).count() == 3


def test_a_deactivated_person_cannot_come_back(sign_on, root, ana, ben, signed_in):
    sign_on("s1")
    for user in (User.objects.get(username="s1"), ana):
        cast.edit(signed_in(root), user, is_active=None)
    link = invitations.invite(invitation=Invitation(), by=root)
    tries = [sign_on("s1"), sign_on("s1", link=link), sign_on("s1", signed_in(ben), link="")]
    for refused in [*tries, sign_on("s2", preferred_username="Ana")]:
        assert (refused.status_code, "deactivated" in refused.text) == (403, True)
    assert User.objects.count() == 4
    failed = Activity.objects.filter(kind=Kind.SIGN_IN_FAILED, subject__username="s1")
    assert [entry.details for entry in failed] == [{"cause": "deactivated"}] * 3


def test_erasing_forgets_the_subject(sign_on):
    sign_on("s1", **VERIFIED)
    erasing.erase(User.objects.get().player)
    assert User.objects.values_list("oidc_issuer", "oidc_subject", "email").get() == ("", "", "")


@pytest.mark.parametrize("existing", [False, True])
def test_with_passwords_off_an_admin_gets_in_by_a_link(sign_on, root, settings, existing):
    settings.MOOT_PASSWORDS = False
    password = dict.fromkeys(["password", "password_again"], cast.PASSWORD) | {"username": "root"}
    refused = Client().post("/account/sign-in/", password)
    assert (who(refused), 'type="password"' in refused.text) == (None, False)
    link = invitations.invite_first_admin()
    if existing:
        call_command("adduser", "root", "--existing", stdout=(out := io.StringIO()))
        link = out.getvalue().strip()
    refused = Client().post(link[link.index("/account/") :], password | {"username": "new"})
    assert (who(refused), 'type="password"' in refused.text) == (None, False)
    entered = sign_on("s1", link=link)
    assert who(entered) == ("root" if existing else "s1", "admin")
    assert entered.client.get("/admin/password_change/", follow=True).status_code == 403
    assert invitations.invite_first_admin() is None
    settings.MOOT_OIDC, settings.MOOT_PASSWORDS = None, True  # The provider is lost.
    call_command("adduser", "root", "--existing", stdout=(out := io.StringIO()))
    link = out.getvalue().strip()
    assert who(Client().post(link[link.index("/account/") :], password)) == ("root", "admin")
