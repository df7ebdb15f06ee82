"""`rediss://`, on a Redis that speaks only TLS, with a password and a private CA."""

import subprocess
import sys
from urllib.parse import quote, urlencode

import pytest
import redis

from tests.support.clients import Browser
from tests.support.processes import eventually, own_environment, run, shared_environment, whole
from tests.support.services import Redis, free_port
from tests.system.faults.conftest import become_ready, deployed, simulate, watch_to_the_end

PASSWORD = "p@ss/w:rd?"
# Each library reads the URL for itself.
EVERY_CLIENT = """
import asyncio, django
django.setup()
from channels.layers import get_channel_layer
from django.core.cache import cache
from moot.celery import app

for use in (
    lambda: cache.get("nothing"),
    lambda: app.connection_for_write().ensure_connection(max_retries=0),
    lambda: asyncio.run(get_channel_layer().group_send("nobody", {})),
):
    try:
        use()
        print("connected")
    except Exception as error:
        print("unverified" if "CERTIFICATE_VERIFY_FAILED" in str(error) else repr(error))
"""


@pytest.fixture(scope="module")
def ca(tmp_path_factory):
    """Beside it is the certificate that it gave to localhost."""
    folder = tmp_path_factory.mktemp("tls")
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"
    for details in (
        "-keyout ca.key -out ca.pem -subj /CN=CA -addext keyUsage=keyCertSign",
        "-keyout redis.key -out redis.pem -subj /CN=localhost -CA ca.pem -CAkey ca.key "
        "-addext subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE",
    ):
        subprocess.run(f"{make} {details}".split(), cwd=folder, capture_output=True, check=True)
    return folder / "ca.pem"


@pytest.fixture
def address(ca):
    port = free_port()
    options = ["--port", "0", "--tls-port", str(port), "--tls-auth-clients", "optional"]
    options += ["--tls-ca-cert-file", str(ca)]
    options += ["--tls-cert-file", str(ca.with_name("redis.pem"))]
    options += ["--tls-key-file", str(ca.with_name("redis.key")), "--requirepass", PASSWORD]

    def url(host="localhost", **query):
        base = f"rediss://:{quote(PASSWORD, safe='')}@{host}:{port}/2"
        return f"{base}?{urlencode(query, safe='/')}" if query else base

    with Redis(*options):
        yield url


@pytest.fixture
def environment(tmp_path):
    """With a database that is named and never reached."""
    database = f"postgresql://127.0.0.1:{free_port()}/moot"
    return own_environment(tmp_path, DATABASE_URL=database, DJANGO_SETTINGS_MODULE="moot.settings")


@deployed
def test_a_simulation_is_worked_on_and_streamed(own_processes, address, ca, ana):
    own = {"ssl_certfile": ca.with_name("redis.pem"), "ssl_keyfile": ca.with_name("redis.key")}
    url = address(ssl_ca_certs=ca, **own)
    with redis.Redis.from_url(url) as client:
        client.config_set("tls-auth-clients", "yes")
    with whole(shared_environment(REDIS_URL=url)) as server, redis.Redis.from_url(url) as client:
        become_ready(server.url)
        browser, simulation = Browser(server.url, ana), simulate(ana, steps=10, status="paused")
        with browser.watch(simulation) as socket:
            # A viewer would get its updates without the channel layer too, only later.
            eventually(lambda: client.pubsub_channels("*__group__*"), 90)
            browser.control(simulation, do="play")
            assert watch_to_the_end(socket)[-1]["step"] == 10
        eventually(lambda: "cmdstat_publish" in client.info("commandstats"), 90)


@pytest.mark.parametrize(
    ("host", "query", "outcome"),
    [
        ("localhost", {"ssl_ca_certs": "{ca}"}, "connected"),
        ("localhost", {}, "unverified"),
        ("127.0.0.1", {"ssl_ca_certs": "{ca}"}, "unverified"),  # Not the certificate's name.
        ("127.0.0.1", {"ssl_cert_reqs": "none"}, "connected"),
    ],
)
def test_every_client_judges_the_certificate_alike(address, ca, environment, host, query, outcome):
    url = address(host, **{name: value.format(ca=ca) for name, value in query.items()})
    result = run(EVERY_CLIENT, env=environment | {"REDIS_URL": url}, command=[sys.executable, "-c"])
    assert result.stdout.splitlines() == [outcome] * 3, result.stderr


def test_an_unknown_ca_stops_the_start_with_its_cause(address, environment):
    result = run("serve", "--port", "0", env=environment | {"REDIS_URL": address()})
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "certificate verify failed" in result.stderr
