from urllib.parse import parse_qsl, urlsplit

import pytest
from authlib.oauth2.rfc7636 import create_s256_code_challenge
from django.test import Client
from joserfc.jwk import RSAKey

from players.models import User
from tests.players.single_sign_on.conftest import START, authorise, who
from tests.support.services import free_port

DISCOVERY = "/.well-known/openid-configuration"


def query_of(started):
    return dict(parse_qsl(urlsplit(started["Location"]).query))


def test_a_sign_in_proves_its_code_and_returns_to_the_public_address(provider, client, settings):
    settings.MOOT_URL = "https://moot.example"
    provider.configure(ISSUER=provider.url + "/")
    started = client.get(START, {"next": "/desk/?a=1&b=2"})
    asked = query_of(started)
    assert asked["redirect_uri"] == "https://moot.example/account/sso/callback/"
    assert "prompt" not in asked
    assert client.get(authorise(started, sub="s1"))["Location"] == "/desk/?a=1&b=2"
    verifier = provider.token_request["code_verifier"]
    assert create_s256_code_challenge(verifier) == asked["code_challenge"]
    assert 11 * 3600 < client.session.get_expiry_age() <= 12 * 3600
    client.post("/account/sign-out/")
    assert query_of(client.get(START))["prompt"] == "login"


@pytest.mark.parametrize("target", ["https://other.example/", "//other.example", "/" + "a" * 5000])
def test_next_stays_on_this_site(provider, client, target):
    assert client.get(authorise(client.get(START, {"next": target}), sub="s1"))["Location"] == "/"


def test_two_tabs_and_a_reload_all_end_signed_in_to_one_account(provider, client):
    tabs = [client.get(START, {"next": path}) for path in ("/desk/", "/account/")]
    first, second = (authorise(tab, sub="s1") for tab in tabs)
    assert [client.get(url)["Location"] for url in (first, second)] == ["/desk/", "/account/"]
    client.cookies = type(client.cookies)({k: v for k, v in client.cookies.items() if v.value})
    assert client.get(first)["Location"] == "/"
    assert User.objects.count() == 1


def test_an_answer_counts_only_in_the_browser_that_asked(provider, client):
    other = Client()
    other.get(START)
    refused = other.get(authorise(client.get(START), sub="s1"))
    assert (refused.status_code, who(refused)) == (403, None)
    assert "another browser" in refused.text


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"iss": "https://other.example"}, "iss"),
        ({"aud": "another-client"}, "aud"),
        ({"exp": 1_700_000_000}, "expired"),
        ({"nonce": "another"}, "nonce"),
        ({"nonce": None}, "nonce"),
        ({"sub": "a\0b"}, "sub"),
        ({}, "signature"),
    ],
)
def test_a_bad_token_is_refused_with_the_cause(provider, sign_on, changes, cause):
    provider.token_changes = changes
    if not changes:
        assert who(sign_on("s0"))  # So signing a token again is not what spoils it.
        provider.signing_key = RSAKey.generate_key()
    refused = sign_on("s1", email="a@example.com")
    assert (refused.status_code, who(refused)) == (502, None)
    assert cause in str(refused.context["cause"])


@pytest.mark.parametrize(
    ("path", "answer", "cause"),
    [
        ("/oauth2/token", ({"error": "invalid_client"}, 401), "invalid_client"),
        ("/oauth2/token", ("<h1>Down</h1>", 503), "503"),
        ("/oauth2/token", {"access_token": "a", "token_type": "Bearer"}, "no ID token"),
        ("/jwks", "<h1>Hello</h1>", "did not answer as"),
        ("/userinfo", {"sub": "someone-else", "email": "a@example.com"}, "does not match"),
    ],
)
def test_a_faulty_answer_gives_a_page_with_the_cause(provider, sign_on, path, answer, cause):
    provider.answers[path] = answer
    refused = sign_on("s1")
    assert (refused.status_code, User.objects.count()) == (502, 0)
    assert cause in refused.text


def test_a_provider_that_refuses_is_down_or_is_another_gives_a_page(provider, client):
    started = client.get(START)
    back = {"state": query_of(started)["state"], "error": "access_denied"}
    assert "did not sign you in (access_denied)" in client.get(START + "callback/", back).text
    assert "did not sign you in." in client.get(START + "callback/?error=call+us").text
    provider.answers[DISCOVERY] = {"issuer": "https://other.example"}
    assert "mismatching_issuer" in client.get(START).text
    provider.answers[DISCOVERY] = []
    assert "did not answer as" in client.get(START).text
    provider.configure(ISSUER=f"http://127.0.0.1:{free_port()}")
    assert "cannot be reached" in client.get(START).text


def test_claims_that_the_token_leaves_out_are_asked_for(provider, sign_on):
    provider.configure(ROLE_CLAIM="groups")
    provider.token_changes = {"groups": None, "preferred_username": None}
    assert who(sign_on("s1", groups=["curator"], preferred_username="Ida")) == ("ida", "curator")
