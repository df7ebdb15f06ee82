import pytest
import requests
from django.test import Client

from players.single_sign_on import configuration
from tests.support import sign_on_provider

START = "/account/sso/"


@pytest.fixture(scope="package")
def running_provider():
    with sign_on_provider.running() as provider:
        yield provider


@pytest.fixture
def provider(running_provider, settings, db):
    def configure(**more):
        variables = running_provider.variables(**more)
        settings.MOOT_OIDC = configuration.read(lambda n: variables.get(n, ""), passwords=True)

    running_provider.reset()
    running_provider.configure = configure
    configure()
    settings.MOOT_OIDC_INVITED_ONLY = "no"
    return running_provider


def authorise(started, **form):
    """Sends the provider's form, and gives the address that it returns the browser to."""
    url = started.get("Location") or started["Refresh"].partition("url=")[2]
    return requests.post(url, form, allow_redirects=False).headers["Location"]


@pytest.fixture
def sign_on(provider):
    """Gives Moot's last response. With a `link`, even an empty one, it begins with a POST."""

    def as_subject(subject, client=None, link=None, **claims):
        client = client or Client()
        provider.knows(subject, **claims)
        if link is None:
            started = client.get(START)
        else:
            started = client.post(START, {"link": link.rstrip("/").rpartition("/")[2]})
        return client.get(authorise(started, sub=subject))

    return as_subject


def who(response):
    user = response.client.get("/account/").wsgi_request.user
    return (user.username, user.role) if user.is_authenticated else None
