import json
import logging
import runpy

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.test import RequestFactory

from moot import logs
from moot.database import preparation
from players.people.throttling import client_address
from tests.support.processes import ROOT, own_environment, run
from tests.support.services import free_port

POSTGRESQL, REDIS = "postgresql://moot:hunter2@127.0.0.1/moot", "redis://127.0.0.1/3"


@pytest.fixture
def load(monkeypatch):
    def settings_with(**variables):
        for name, value in {"DATABASE_URL": "", "REDIS_URL": "", **variables}.items():
            monkeypatch.setenv(name, value)
        return runpy.run_path(str(ROOT / "moot/settings.py"))

    return settings_with


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"MOOT_MAX_POST_CHARS": "lots"}, "MOOT_MAX_POST_CHARS must be a whole number, 1 or more"),
        ({"PORT": "http"}, "PORT must be a whole number"),
        ({"MOOT_LOG_FORMAT": "xml"}, "must be json or text"),
        ({"MOOT_SECRETKEY": "hunter2"}, "Did you mean MOOT_SECRET_KEY?"),
        ({"MOOT_URL": "moot.example"}, "MOOT_URL must be a scheme and host"),
        ({"MOOT_URL": "https://moot.example/moot"}, "MOOT_URL must be a scheme and host"),
        ({"MOOT_URL": "https://a:hunter2@moot.example"}, "MOOT_URL must be a scheme and host"),
        ({"MOOT_URL": "https://moot.example:port"}, "MOOT_URL must be a scheme and host"),
        ({"DATABASE_URL": "mysql://x"}, "must start with postgresql://"),
        ({"DATABASE_URL": "postgresql://a:hunter2/@x/moot"}, "DATABASE_URL cannot be read"),
        ({"DATABASE_URL": "postgresql://a:hunter2@x"}, "must end with the database's name"),
        ({"REDIS_URL": REDIS}, "DATABASE_URL does not name PostgreSQL. Set both"),
        ({"DATABASE_URL": POSTGRESQL, "REDIS_URL": "x:6379"}, "REDIS_URL must look like"),
        ({"DATABASE_URL": POSTGRESQL, "REDIS_URL": "redis://:hunter2/@x"}, "Percent-encode"),
        ({"DATABASE_URL": POSTGRESQL, "REDIS_URL": "redis://x/moot"}, "REDIS_URL must look like"),
        *(
            ({"DATABASE_URL": POSTGRESQL, "REDIS_URL": url}, "REDIS_URL takes options only")
            for url in (
                "redis://x?ssl_ca_certs=ca.pem",
                "rediss://x?ssl_ca_certs=ca.pem&password=hunter2",
                "rediss://x?ssl_cert_reqs=CERT_REQUIRED",
                "rediss://x?ssl_check_hostname=0",
            )
        ),
    ],
)
def test_a_wrong_setting_is_named_without_its_secret(load, variables, message):
    with pytest.raises(ImproperlyConfigured) as refusal:
        load(**variables)
    assert message in str(refusal.value)
    assert "hunter2" not in str(refusal.value)


def test_variables_that_kubernetes_makes_are_no_misspellings(load):
    names = [
        "MOOT_PORT",
        "MOOT_SERVICE_HOST",
        "MOOT_SERVICE_PORT",
        "MOOT_PORT_80_TCP",
        "MOOT_KEY_A",
    ]
    assert load(**dict.fromkeys(names, "tcp://x"), PORT="7860")["MOOT_PORT"] == 7860


def test_the_address_is_read_as_a_browser_writes_it(load):
    loaded = load(MOOT_URL="HTTPS://Moot.Example:443/")
    assert loaded["CSRF_TRUSTED_ORIGINS"] == ["https://moot.example"]
    assert load(MOOT_URL="http://moot.example")["SECURE_HSTS_SECONDS"] == 0


@pytest.mark.parametrize(
    ("command", "variables", "message"),
    [
        ("serve", {"DATABASE_URL": POSTGRESQL}, "REDIS_URL is not set. Set both"),
        ("worker", {}, "set DATABASE_URL and REDIS_URL"),
        ("serve", {"DATABASE_URL": POSTGRESQL, "REDIS_URL": "redis://127.0.0.1:{}"}, "Check REDIS"),
        ("migrate", {"DATABASE_URL": "postgresql://a:hunter2@127.0.0.1:{}/a"}, "Check DATABASE"),
    ],
)
def test_half_a_deployment_does_not_start(tmp_path, command, variables, message):
    variables = {name: value.format(free_port()) for name, value in variables.items()}
    result = run(command, env=own_environment(tmp_path, **variables))
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert (message in result.stderr, "hunter2" in result.stderr) == (True, False)


def test_a_later_releases_database_is_refused(db):
    MigrationRecorder(connection).record_applied("moderation", "9999_later")
    with pytest.raises(CommandError, match=r"moderation\.9999_later.*Upgrade Moot"):
        preparation.prepare()


@pytest.mark.parametrize(
    ("proxies", "header", "address"),
    [
        (0, "1.1.1.1", "9.9.9.9"),
        (1, "1.1.1.1, 2.2.2.2", "2.2.2.2"),
        (2, "1.1.1.1, 2.2.2.2", "1.1.1.1"),
        (2, "1.1.1.1", "9.9.9.9"),
        (1, "nonsense", "9.9.9.9"),
        (1, "1.1.1.1, 2.2.2.2:50123", "2.2.2.2"),
        (1, "[2001:DB8::1]:50123", "2001:db8::1"),
        (1, "[2001:db8::1]", "2001:db8::1"),
        (1, "2001:db8::1:443", "2001:db8::1:443"),
        (1, "nonsense:80", "9.9.9.9"),
    ],
)
def test_only_the_proxies_are_believed_about_an_address(settings, proxies, header, address):
    settings.MOOT_PROXIES = proxies
    request = RequestFactory().get("/", REMOTE_ADDR="9.9.9.9", HTTP_X_FORWARDED_FOR=header)
    assert client_address(request) == address


@pytest.mark.parametrize("as_json", [True, False])
@pytest.mark.parametrize(
    ("logger", "message", "arguments"),
    [
        ("moot.lib.outages", "A request failed", ()),
        ("daphne.server", "Exception inside application: %s", ("a slur",)),
        ("celery.app.trace", "Task %(name)s raised: %(exc)s", ({"name": "x", "exc": "a slur"},)),
        ("asyncio", "Exception in callback send('a slur')\nhandle: a slur", ()),
        ("django.security.DisallowedHost", "Invalid HTTP_HOST header: 'a slur'", ()),
        ("other", ValueError("a slur"), ()),
    ],
)
def test_a_log_says_where_but_quotes_nothing(as_json, logger, message, arguments):
    with pytest.raises(ValueError, match="slur") as caught:
        raise ValueError("a slur") from KeyError("a slur")
    record = logging.LogRecord(logger, logging.ERROR, "", 0, message, arguments, caught._excinfo)
    text = logs.Formatter(as_json=as_json, keeps_values=False).format(record)
    assert "slur" not in text
    assert all(word in text for word in (logger, "ValueError", "KeyError", "test_settings.py:"))
    assert "slur" in logs.Formatter(as_json=as_json, keeps_values=True).format(record)
    assert not as_json or json.loads(text)["level"] == "error"
