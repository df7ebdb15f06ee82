"""Which key may go to which host. Only loopback is ever called."""

import pytest
from asgiref.sync import async_to_sync
from django.core.exceptions import ValidationError

from players.agents import ModelSpec
from players.language_models import hosts
from players.language_models.client import Client
from players.language_models.endpoints import endpoint_from_environment
from players.language_models.responses import CallError
from players.models import Endpoint
from tests.support.model_server import fails

SECRETS = {
    "HF_TOKEN": "hf-secret-1",
    "OPENAI_API_KEY": "openai-secret-2",
    "OPENAI_ORG_ID": "org-secret-3",
    "OPENAI_PROJECT_ID": "project-secret-4",
    "OPENAI_CUSTOM_HEADERS": "X-Gateway: gateway-secret-5\nX-Time: 12:30",
}


@pytest.fixture(autouse=True)
def secrets(monkeypatch):
    monkeypatch.delenv("MOOT_API_KEY", raising=False)
    for name, value in SECRETS.items():
        monkeypatch.setenv(name, value)


@async_to_sync
async def call(base_url, key_variable):
    client = Client(ModelSpec(model="m", base_url=base_url, sampling={}), key_variable)
    try:
        return await client.complete([{"role": "user", "content": "Hello."}])
    finally:
        await client.close()


@pytest.mark.parametrize(
    ("url", "variable"),
    [
        ("https://router.huggingface.co/v1", "HF_TOKEN"),
        ("https://x1.eu-west-1.aws.endpoints.huggingface.cloud/v1/", "HF_TOKEN"),
        ("https://api.openai.com/v1", "OPENAI_API_KEY"),
        ("https://EU.api.openai.com:443/v1", "OPENAI_API_KEY"),
        ("http://127.0.0.1:8080/v1", "OPENAI_API_KEY"),
        ("http://[::1]:8080/v1", "OPENAI_API_KEY"),
        ("http://localhost/v1", "OPENAI_API_KEY"),
        ("https://api.groq.com/openai/v1", ""),
        ("https://team.openai.azure.com/openai/v1", ""),
        ("https://someone-app.hf.space/v1", ""),
        ("http://router.huggingface.co/v1", ""),
        ("http://api.openai.com/v1", ""),
        ("https://nothuggingface.co/v1", ""),
        ("https://api.openai.com.example.org/api.openai.com", ""),
        ("http://127.0.0.1.example.org/v1", ""),
    ],
)
def test_a_providers_key_is_for_that_provider_and_moots_own_for_any_host(
    monkeypatch, url, variable
):
    monkeypatch.setenv("API_BASE_URL", url)
    assert endpoint_from_environment().key_variable == variable
    is_openai = variable == "OPENAI_API_KEY" and url.startswith("https")
    assert bool(hosts.openai_headers(url)) == is_openai
    monkeypatch.setenv("MOOT_API_KEY", "own")
    assert endpoint_from_environment().key_variable == "MOOT_API_KEY"


def test_openai_gets_its_own_headers():
    assert hosts.openai_headers("https://api.openai.com/v1") == {
        "OpenAI-Organization": "org-secret-3",
        "OpenAI-Project": "project-secret-4",
        "X-Gateway": "gateway-secret-5",
        "X-Time": "12:30",
    }


def test_a_request_carries_its_own_key_and_no_other_secret(model, monkeypatch):
    call(model.url, "")
    call(model.url, "OPENAI_API_KEY")
    sent = [[value for value in each.values() if "secret" in value] for each in model.headers]
    assert sent == [[], ["Bearer openai-secret-2"]]


def test_a_key_for_this_machine_does_not_go_to_a_proxy(model, monkeypatch):
    with type(model)() as proxy:
        for name in ("http_proxy", "HTTP_PROXY"):
            monkeypatch.setenv(name, proxy.url.removesuffix("/v1"))
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        call(model.url, "OPENAI_API_KEY")
    assert (len(model.requests), proxy.requests) == (1, [])


@pytest.mark.parametrize("variable", ["HF_TOKEN", "MOOT_API_KEY"])
def test_an_endpoint_stored_with_another_hosts_key_is_not_called(model, monkeypatch, variable):
    monkeypatch.setenv("MOOT_API_KEY", "own")
    with pytest.raises(CallError, match=f"{variable} is sent only to .*MOOT_KEY_") as error:
        call(model.url, variable)
    assert (error.value.fatal, model.requests) == (True, [])


def test_an_admin_cannot_pair_a_providers_key_with_another_host(db):
    Endpoint(name="a", base_url="https://hf.co/v1", key_variable="HF_TOKEN").full_clean()
    for url in ("https://api.groq.com/openai/v1", "http://[", "http://[1]/v1"):
        with pytest.raises(ValidationError):
            Endpoint(name="b", base_url=url, key_variable="HF_TOKEN").full_clean()


def test_a_401_says_which_variable_to_set(model, monkeypatch):
    model.usual = fails(401)
    with pytest.raises(CallError, match=r"No key was sent.*named MOOT_KEY_"):
        call(model.url, "")
    monkeypatch.setenv("API_BASE_URL", model.url)
    with pytest.raises(CallError, match=r"HF_TOKEN is sent only to Hugging.*Set MOOT_API_KEY"):
        call(model.url, "")
    with pytest.raises(CallError, match="Check the key in OPENAI_API_KEY, or set MOOT_API_KEY"):
        call(model.url, "OPENAI_API_KEY")
