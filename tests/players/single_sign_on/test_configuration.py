import pytest
from django.core.exceptions import ImproperlyConfigured

from players.single_sign_on import configuration

WHOLE = {"ISSUER": "https://login.example/a", "CLIENT_ID": "moot", "CLIENT_SECRET": "hunter2"}


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({}, "MOOT_PASSWORDS is no, so Moot also needs MOOT_OIDC_ISSUER and"),
        ({"ROLE_CLAIM": "groups"}, "partly set up"),
        (WHOLE | {"CLIENT_ID": ""}, "also needs MOOT_OIDC_CLIENT_ID.$"),
        (WHOLE | {"ISSUER": "http://localhost.example"}, "must be an https address"),
        (WHOLE | {"ISSUER": "https://a.example/.well-known/openid-configuration"}, "no /.well"),
        (WHOLE | {"ROLES": "it=admin"}, "needs MOOT_OIDC_ROLE_CLAIM"),
        (WHOLE | {"ROLE_CLAIM": "groups", "ROLES": "it=admin,qa=lead"}, "but has 'qa=lead'"),
    ],
)
def test_half_a_configuration_is_refused_with_the_cause(values, cause):
    def text(name):
        return values.get(name.removeprefix("MOOT_OIDC_"), "")

    with pytest.raises(ImproperlyConfigured, match=cause):
        configuration.read(text, passwords=bool(values))


def test_with_none_nothing_is_offered(client, db):
    assert "single sign-on" not in client.get("/account/sign-in/").text
    assert client.get("/account/sso/").status_code == 404
