import pytest

from players.models import User
from players.people import tokens
from tests.support import cast


@pytest.mark.parametrize("by_an_earlier_release", [False, True])
def test_reactivating_brings_back_no_session_or_token(ana, root, signed_in, by_an_earlier_release):
    hers, admin = signed_in(ana), signed_in(root)
    secrets = [tokens.issue(user=user, name="bot", scope="full") for user in (ana, root)]
    cast.edit(admin, ana, role="curator")
    assert hers.get("/account/").status_code == 200
    if by_an_earlier_release:
        User.objects.filter(pk=ana.pk).update(is_active=False)
    else:
        cast.edit(admin, ana, is_active=None)
        assert ana.tokens.get().revoked_at
    cast.edit(admin, ana, is_active="on")
    assert User.objects.get(pk=ana.pk).is_active
    assert [client.get("/account/").status_code for client in (hers, admin)] == [302, 200]
    assert [bool(tokens.find(secret)) for secret in secrets] == [False, True]
