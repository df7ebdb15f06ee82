"""oidc-provider-mock on loopback, with a way to spoil its answers."""

import json
import logging
import re
import sys
import threading
from contextlib import contextmanager
from operator import attrgetter

import flask
import oidc_provider_mock
import pytest
import requests
from authlib.integrations.flask_oauth2.requests import FlaskOAuth2Request
from authlib.oidc.core import OpenIDCode
from joserfc import jws, jwt
from joserfc.jwk import RSAKey
from werkzeug.serving import make_server


class Provider:
    def __init__(self):
        self.app = oidc_provider_mock.app(require_nonce=True)
        self.app.after_request(self._spoil)
        self.key = RSAKey.generate_key(auto_kid=True)
        self.reset()

    def reset(self):
        self.token_changes = None  # Claims of the ID token. None as a value removes one.
        self.signing_key = self.key
        self.answers = {}  # A path, to the body and status that replace its answer.
        self.token_request = None

    def knows(self, subject, **claims):
        requests.put(f"{self.url}/users/{subject}", json=claims).raise_for_status()

    def variables(self, **more):
        names = {"ISSUER": self.url, "CLIENT_ID": "moot", "CLIENT_SECRET": "hunter2", **more}
        return {f"MOOT_OIDC_{name}": value for name, value in names.items()}

    def _spoil(self, response):
        # Its pages link a style sheet on the internet, which no test may ask for.
        response.set_data(re.sub(rb'href="https://[^"]*"', b"", response.get_data()))
        path = flask.request.path
        if path == "/oauth2/token":
            self.token_request = flask.request.form.to_dict()
        if path in self.answers:
            return flask.make_response(self.answers[path])
        if self.token_changes is not None and path == "/jwks":
            return flask.jsonify(keys=[self.key.as_dict(private=False)])
        if self.token_changes is not None and path == "/oauth2/token":
            claims = json.loads(jws.extract_compact(response.json["id_token"].encode()).payload)
            claims = {k: v for k, v in (claims | self.token_changes).items() if v is not None}
            token = jwt.encode({"alg": "RS256", "kid": self.key.kid}, claims, self.signing_key)
            return flask.jsonify(response.json | {"id_token": token})
        return response


def _restore_older_hooks(patch):
    """The mock's last release for Python 3.11 needs these of Authlib's server, which are gone.

    Moot uses only Authlib's client, which is left as it is.
    """
    for name in ("redirect_uri", "data"):
        moved = property(attrgetter(f"payload.{name}"))
        patch.setattr(FlaskOAuth2Request, name, moved, raising=False)
    hooks = {
        "get_client_claims": lambda self, _: {"iss": self.get_jwt_config(None)["iss"]},
        "resolve_client_private_key": lambda self, _: self.get_jwt_config(None)["key"],
    }
    for name, hook in hooks.items():
        patch.setattr(OpenIDCode, name, hook)


@contextmanager
def running():
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    provider = Provider()
    server = make_server("127.0.0.1", 0, provider.app, threaded=True)
    # To a browser, that is another site than the 127.0.0.1 of a Moot under test.
    provider.url = f"http://localhost:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=[0.02]).start()
    try:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")  # For the provider's own Authlib.
            if sys.version_info < (3, 12):
                _restore_older_hooks(patch)
            yield provider
    finally:
        server.shutdown()
        server.server_close()
