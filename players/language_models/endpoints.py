"""The endpoints that this process knows: API_BASE_URL, and those that an admin added."""

import os
from contextlib import suppress

from django.core.exceptions import ValidationError

from players.language_models import keys
from players.language_models.responses import CallError
from players.models import Endpoint


def endpoint_from_environment() -> Endpoint | None:
    """The endpoint that API_BASE_URL names. It is not saved."""
    if not (url := os.environ.get("API_BASE_URL", "").strip()):
        return None
    endpoint = Endpoint(name="API_BASE_URL", base_url=url)
    try:
        endpoint.clean_fields()
    except ValidationError as error:
        raise ValidationError(f"API_BASE_URL: {error.messages[0]}") from None
    endpoint.key_variable = keys.variable_for(url)
    return endpoint


def known_endpoints() -> list[Endpoint]:
    known = list(Endpoint.objects.all())
    with suppress(ValidationError):
        known += filter(None, [endpoint_from_environment()])
    return known


def key_variable_for(base_url: str, *, chosen: str) -> str:
    """A key goes only where this process is set up to send it now, whatever a run once used."""
    known = known_endpoints()
    if not (names := [e.key_variable for e in known if e.base_url.rstrip("/") == base_url]):
        raise CallError(
            f"There is no endpoint at {base_url} where the model is called. Have an admin add it, "
            "or set API_BASE_URL there.",
            fatal=True,
        )
    return chosen if chosen in names else names[0]
