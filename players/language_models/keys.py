"""An endpoint's key, which is read from the environment when a call is made and never stored."""

import os

from players.language_models import hosts
from players.language_models.responses import CallError


def variable_for(base_url: str) -> str:
    """The variable that holds the key for API_BASE_URL, if one that may go there is set."""
    names = filter(_value, [hosts.ANY_HOST_KEY, *hosts.PROVIDER_KEYS])
    return next((name for name in names if hosts.may_send(name, base_url)), "")


def key_in(variable: str, base_url: str) -> str:
    if not variable:
        return ""
    if not hosts.may_send(variable, base_url):
        raise CallError(f"{hosts.why_not_sent(variable)} {_where_to_put(base_url)}", fatal=True)
    if not (key := _value(variable)):
        raise CallError(f"{variable} is not set where the model is called.", fatal=True)
    if not (key.isascii() and key.isprintable()):
        raise CallError(f"{variable} holds a character that cannot be part of a key.", fatal=True)
    return key


def advice_on_refusal(variable: str, base_url: str) -> str:
    """Which variable to set, after a 401."""
    if variable:
        other = variable in hosts.PROVIDER_KEYS and hosts.is_api_base_url(base_url)
        return f"Check the key in {variable}{f', or set {hosts.ANY_HOST_KEY}' * other}."
    withheld = [
        hosts.why_not_sent(name)
        for name in hosts.PROVIDER_KEYS
        if _value(name) and not hosts.may_send(name, base_url)
    ]
    return " ".join(["No key was sent.", *withheld, _where_to_put(base_url)])


def _where_to_put(base_url: str) -> str:
    if hosts.is_api_base_url(base_url):
        return f"Set {hosts.ANY_HOST_KEY} to this endpoint's key."
    return "Put this endpoint's key in a variable named MOOT_KEY_…, and have an admin name it."


def _value(variable: str) -> str:
    return os.environ.get(variable, "").strip()
