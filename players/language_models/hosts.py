"""The one rule for which key may go to which host."""

import ipaddress
import os
from urllib.parse import urlsplit

ANY_HOST_KEY = "MOOT_API_KEY"
_HUGGING_FACE = ("huggingface.co", "hf.co", "endpoints.huggingface.cloud")
_OPENAI = ("api.openai.com",)
# A provider's own variable is set for other programs too, so it is no consent to send it anywhere.
PROVIDER_KEYS = {
    "HF_TOKEN": "Hugging Face's hosts, over https",
    "OPENAI_API_KEY": "OpenAI's hosts, over https, and to this machine",
}


def may_send(variable: str, base_url: str) -> bool:
    """A MOOT_KEY_… variable goes wherever an admin's endpoint names it."""
    if variable == "HF_TOKEN":
        return _is_under(base_url, _HUGGING_FACE)
    if variable == "OPENAI_API_KEY":
        return _is_under(base_url, _OPENAI) or is_loopback(base_url)
    if variable == ANY_HOST_KEY:
        return is_api_base_url(base_url)
    return variable.startswith("MOOT_KEY_")


def why_not_sent(variable: str) -> str:
    return f"{variable} is sent only to {PROVIDER_KEYS.get(variable, 'API_BASE_URL')}."


def openai_headers(base_url: str) -> dict[str, str]:
    """What OpenAI's own client takes from the environment, if this is OpenAI."""
    if not _is_under(base_url, _OPENAI):
        return {}
    lines = os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()
    headers = {
        "OpenAI-Organization": os.environ.get("OPENAI_ORG_ID", ""),
        "OpenAI-Project": os.environ.get("OPENAI_PROJECT_ID", ""),
        **dict(line.partition(":")[::2] for line in lines),
    }
    return {name.strip(): value.strip() for name, value in headers.items() if value.strip()}


def is_api_base_url(base_url: str) -> bool:
    return base_url.rstrip("/") == os.environ.get("API_BASE_URL", "").strip().rstrip("/")


def is_loopback(base_url: str) -> bool:
    host = urlsplit(base_url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _is_under(base_url: str, domains: tuple[str, ...]) -> bool:
    parts = urlsplit(base_url)
    dotted = tuple(f".{domain}" for domain in domains)
    return parts.scheme == "https" and f".{parts.hostname}".endswith(dotted)
