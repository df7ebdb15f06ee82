"""The two exchanges with the provider. Import it late: Authlib would slow every command's start.

Authlib checks the ID token's signature, issuer, audience, expiry and nonce. Nothing is cached, so
a provider that is down is noticed before anyone is sent to it, and new keys are used at once.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import requests
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.django_client import DjangoOAuth2App, OAuth
from joserfc.errors import JoseError

from players.single_sign_on.claims import Person, ProviderError, find
from players.single_sign_on.configuration import configured

_TIMEOUT_SECONDS = 10


def begin(redirect_uri: str, *, ask_who: bool) -> dict[str, Any]:
    """The `url` to send the browser to, and the `state`, `nonce` and `code_verifier` to keep."""
    with _client() as client:
        return client.create_authorization_url(redirect_uri, prompt="login" if ask_who else None)


def finish(redirect_uri: str, *, code: str, nonce: str, code_verifier: str) -> Person:
    with _client() as client:
        token = client.fetch_access_token(redirect_uri, code=code, code_verifier=code_verifier)
        claims: Mapping[str, Any] | None = client.parse_id_token(token, nonce)
        if claims is None:
            raise ProviderError("The provider sent no ID token.")
        # Some providers keep the ID token small, and give the rest only when asked.
        wanted = filter(None, ["email", configured().role_claim])
        is_short = any(find(claims, path) is None for path in wanted)
        if is_short and "userinfo_endpoint" in client.server_metadata:
            # Given the ID token's claims, Authlib checks that both are about one subject.
            more = client.userinfo(token={**token, "userinfo": claims})
            claims = {**more, **claims}
            if "email" in more:  # An address and its verification must come from one source.
                claims |= {name: more.get(name) for name in ("email", "email_verified")}
        return Person.of(claims)


@contextmanager
def _client() -> Iterator[DjangoOAuth2App]:
    """Any failure inside it becomes a `ProviderError` that names the cause."""
    configuration = configured()
    client: DjangoOAuth2App = OAuth().register(
        "provider",
        client_id=configuration.client_id,
        client_secret=configuration.client_secret,
        server_metadata_url=f"{configuration.issuer}/.well-known/openid-configuration",
        client_kwargs={
            "scope": configuration.scopes,
            "code_challenge_method": "S256",
            "default_timeout": _TIMEOUT_SECONDS,
        },
    )
    try:
        methods = client.load_server_metadata().get("token_endpoint_auth_methods_supported")
        if methods and "client_secret_basic" not in methods:
            client.client_kwargs["token_endpoint_auth_method"] = "client_secret_post"
        yield client
    except (AuthlibBaseError, JoseError) as error:
        raise ProviderError(f"The provider's answer cannot be accepted ({error}).") from error
    except requests.HTTPError as error:
        raise ProviderError(f"The provider answered with an error ({error}).") from error
    except requests.exceptions.SSLError as error:
        message = f"Moot cannot verify the certificate of the provider at {configuration.issuer}."
        raise ProviderError(message) from error
    # JSON of the wrong shape gets as far as Authlib's own code, which raises any of these.
    except (ValueError, TypeError, LookupError, AttributeError, RuntimeError) as error:
        message = f"{configuration.issuer} did not answer as an OpenID Connect provider does."
        raise ProviderError(message) from error
    except requests.RequestException as error:
        message = f"The provider at {configuration.issuer} cannot be reached. Try again shortly."
        raise ProviderError(message) from error
