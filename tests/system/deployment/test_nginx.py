"""The manual's own configuration, on a real nginx with a certificate."""

import json
import ssl
import subprocess
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from axes.models import AccessAttempt
from django.conf import settings
from django.contrib.auth.hashers import PBKDF2PasswordHasher, make_password
from websockets.exceptions import InvalidStatus

from moderation.models import Case
from players.people import invitations, tokens
from tests.support import cast
from tests.support.clients import VERDICT, Agent, Browser
from tests.support.processes import ROOT, eventually, is_listening, run, shared_environment, whole
from tests.support.services import free_port, program
from tests.system.faults.conftest import become_ready, simulate, watch_to_the_end
from tests.system.faults.test_full_disk import upload


@pytest.fixture
def site(own_processes, tmp_path):
    plain, secure = free_port(), free_port()
    servers = [free_port() for _ in range(2 if settings.REDIS_URL else 1)]
    make = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out certificate.pem"
    names = "-subj /CN=localhost -addext subjectAltName=DNS:localhost"
    subprocess.run([*make.split(), *names.split()], cwd=tmp_path, capture_output=True, check=True)
    text = (ROOT / "docs/examples/nginx.conf").read_text()
    for old, new in {
        "server 127.0.0.1:8000;": "".join(f"server 127.0.0.1:{port};" for port in servers),
        "listen 80": f"listen 127.0.0.1:{plain}",
        "listen 443": f"listen 127.0.0.1:{secure}",
        "moot.example.com": "localhost",
        "/etc/ssl/moot": str(tmp_path),
    }.items():
        assert old in text
        text = text.replace(old, new)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    folders = "".join(f"{kind}_temp_path {tmp_path};" for kind in kinds)
    main = f"daemon off; master_process off; pid pid; events {{}} http {{ {folders}\n{text} }}"
    (tmp_path / "nginx.conf").write_text(main)

    url, log = f"https://localhost:{secure}", tmp_path / "log"
    environment = shared_environment(MOOT_URL=url, MOOT_LOG_FORMAT="json", MOOT_LOG_LEVEL="info")
    with ExitStack() as stack:
        stderr = stack.enter_context(log.open("a"))
        for port in servers:
            stack.enter_context(whole(environment, "--port", str(port), stderr=stderr))
            become_ready(f"http://127.0.0.1:{port}")
        command = [program("nginx", "nginx"), "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]
        stack.callback(stack.enter_context(subprocess.Popen(command)).terminate)
        eventually(lambda: is_listening(secure))
        tls = ssl.create_default_context(cafile=tmp_path / "certificate.pem")
        yield SimpleNamespace(
            url=url, tls=tls, plain=plain, port=servers[0], environment=environment, log=log
        )


def test_behind_nginx(site, ana, rhea, case):
    ana.password = make_password(cast.PASSWORD, hasher=PBKDF2PasswordHasher())  # Not the tests'.
    ana.save()
    checked = run("check", "--deploy", "--fail-level", "WARNING", env=site.environment)
    assert checked.stdout == "System check identified no issues (0 silenced).\n"
    stranger, browser = Browser(site.url, tls=site.tls), Browser(site.url, ana, site.tls)

    # The ways in that are not HTTPS.
    moved = Browser(f"http://localhost:{site.plain}").get("/desk/")
    assert (moved.status, moved.headers["Location"]) == (301, "https://localhost/desk/")
    direct = Browser(f"http://127.0.0.1:{site.port}")
    assert "X-Forwarded-Proto" in direct.get("/desk/").text
    assert direct.get("/desk/", X_Forwarded_Proto="http").headers["Location"] == f"{site.url}/desk/"
    assert direct.get("/ready", Host="10.1.2.3:8000").status == 200

    # Signing in. The address that a client claims is not believed.
    form = {"username": "ana", "password": "a wrong password"}
    stranger.post("/account/sign-in/", form, X_Forwarded_For="203.0.113.9")
    assert AccessAttempt.objects.get().ip_address == "127.0.0.1"
    form["password"] = cast.PASSWORD
    welcome = stranger.post("/account/sign-in/", form)
    assert welcome.status == 302
    assert all("Secure" in cookie for cookie in welcome.headers.get_all("Set-Cookie"))
    assert "max-age=15552000" in welcome.headers["Strict-Transport-Security"]

    # The desk, both kinds of socket, and an upload above nginx's usual limit.
    path = cast.begin(ana, case).get_absolute_url()
    assert "Deciding clause" in browser.post(path, VERDICT, htmx=True).text
    token = tokens.issue(user=rhea, name="bot", scope="full")
    with Agent(site.url, token, ssl=site.tls) as agent:
        agent.play()
    simulation = simulate(ana, steps=10, status="paused")
    with pytest.raises(InvalidStatus):
        browser.watch(simulation, origin="https://other.example")
    with browser.watch(simulation) as viewer:
        browser.control(simulation, do="play")
        watch_to_the_end(viewer)
    assert upload(stranger, token, rows=30, length=50_000).status == 202
    eventually(lambda: Case.objects.filter(case_set__slug="s").exists())

    link = invitations.invite_to_set_password(user=ana, by=None)
    assert stranger.get(link).status == browser.get("/precedents/?q=vermin").status == 200
    log = site.log.read_text()
    entries = [json.loads(line) for line in log.splitlines()]
    assert {entry["level"] for entry in entries} == {"info"}
    verdict = {"method": "POST", "status": 200, "user": ana.pk}
    assert any(verdict.items() <= entry.items() for entry in entries)
    assert "/account/join/<str:secret>/" in {entry.get("route") for entry in entries}
    secrets = [token, link, browser.session, cast.PASSWORD, settings.SECRET_KEY]
    assert not [each for each in [*secrets, "vermin", VERDICT["reason"]] if each in log]
