"""Against a real SMTP server on loopback."""

import email
import email.policy
import re
import ssl
import subprocess
from datetime import UTC, datetime

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from django.db import transaction
from django.test import Client

from moot import environment
from players.mail import outbox
from players.mail.sending import MailJob
from players.models import Invitation, Mail, User
from tests.support.services import free_port
from tests.training.teams.test_inviting import invite
from training.assignments import services as assignments

UNSENT = "/training/mail/"


class Inbox(list):
    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.startswith("gone@"):
            return "550 No such person"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"


@pytest.fixture
def inbox(settings):
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()
    settings.MOOT_URL = "https://moot.example.com"
    server = Controller(received := Inbox(), settings.EMAIL_HOST, settings.EMAIL_PORT)
    server.start()
    yield received
    server.stop()


def work():
    while mail := MailJob.pending.first():
        assert MailJob(mail.pk).work()


def path_in(text):
    return re.search(r"https://moot.example.com(/[\w/-]+)", text)[1]


def test_an_invitation_arrives_and_its_secret_is_never_stored_readable(inbox, curator):
    invite(curator, "gone@x.org\nDee <dee@x.org>\nEve")
    stored = str([*Mail.objects.values(), *Invitation.objects.values()])
    assert not inbox
    work()
    (message,) = inbox
    path = path_in(message.get_content())
    assert (message["To"], Client().get(path).status_code) == ("dee@x.org", 200)
    assert path.split("/")[-2] not in stored
    assert Mail.objects.get().error == "The mail server refused this address, with code 550."


def test_no_link_goes_to_another_address_or_after_it_has_ended(inbox, curator):
    invite(curator, "=?utf-8?q?boss?=@x.org, used@x.org, late@x.org")
    past = datetime(2020, 1, 1, tzinfo=UTC)
    Invitation.objects.filter(email="used@x.org").update(used_at=past)
    Invitation.objects.filter(email="late@x.org").update(expires_at=past)
    work()
    assert not inbox
    assert Mail.objects.get().error == "An address that holds =? cannot be mailed."


@pytest.mark.filterwarnings("ignore:.*(login_data|Requiring AUTH)")
@pytest.mark.parametrize("scheme", ["tls", "ssl"])
@pytest.mark.parametrize(
    ("host", "is_trusted", "password", "cause"),
    [
        ("localhost", True, "right", None),
        ("localhost", True, "wrong", "refused the name and password"),
        ("localhost", False, "right", "TLS failed"),
        ("127.0.0.1", True, "right", "TLS failed"),
    ],
)
def test_over_tls_only_a_verified_server_gets_the_password(
    settings, monkeypatch, tmp_path, curator, scheme, host, is_trusted, password, cause
):
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=Test"
    make += " -addext subjectAltName=DNS:localhost -keyout key.pem -out certificate.pem"
    subprocess.run(make.split(), cwd=tmp_path, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "certificate.pem", tmp_path / "key.pem")
    if is_trusted:
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "certificate.pem"))
    port, inbox, passwords = free_port(), Inbox(), []
    monkeypatch.setenv("EMAIL_URL", f"smtp+{scheme}://me:{password}@{host}:{port}")
    for name, value in environment.mail_server().items():
        setattr(settings, name, value)

    def check(server, session, envelope, mechanism, given):
        passwords.append(given.password)
        return AuthResult(success=given.password == b"right", handled=False)

    # aiosmtpd counts only STARTTLS as encryption.
    terms = {"tls_context": context, "require_starttls": True}
    terms = terms if scheme == "tls" else {"ssl_context": context, "auth_require_tls": False}
    server = Controller(inbox, "127.0.0.1", port, authenticator=check, **terms)
    server.start()
    try:
        invite(curator, "dee@x.org")
        work()
    finally:
        server.stop()
    assert [each["To"] for each in inbox] == ([] if cause else ["dee@x.org"])
    assert [cause in each.error for each in Mail.objects.all()] == ([True] if cause else [])
    assert bool(passwords) == (cause != "TLS failed")


def test_a_dead_server_loses_nothing_and_its_senders_see_it(
    inbox, settings, curator, root, ben, signed_in
):
    port, settings.EMAIL_PORT = settings.EMAIL_PORT, free_port()
    invite(curator, "dee@x.org, eve@x.org")
    invite(signed_in(root), "boss@x.org", role="admin")
    assert MailJob(MailJob.pending.get().pk).work()
    assert not MailJob.pending.exists()  # One failure to connect stands for all.
    assert "2 messages could not be mailed" in curator.get("/").text
    assert "3 messages could not be mailed" in signed_in(root).get("/training/teams/").text
    page = curator.get(UNSENT).text
    assert ("could not be reached" in page, "boss@x.org" in page) == (True, False)
    assert Client().get(path_in(page)).status_code == 200
    assert signed_in(ben).get(UNSENT).status_code == 403

    settings.EMAIL_PORT = port
    curator.post(UNSENT, {"do": "discard", "shown": Mail.objects.latest("pk").pk})
    curator.post(UNSENT, {"do": "retry"})
    work()
    assert len(inbox) == 2
    Mail.objects.update(retry_at=datetime(2020, 1, 1, tzinfo=UTC))
    work()
    assert [each["To"] for each in inbox] == ["dee@x.org", "eve@x.org", "boss@x.org"]
    assert not Mail.objects.exists()


def test_an_assignment_is_due_in_each_readers_zone(inbox, case, ana, ben, cleo, rhea):
    User.objects.filter(pk=ana.pk).update(email="ana@x.org", time_zone="Asia/Kolkata")
    User.objects.filter(pk=ben.pk).update(email="ben@x.org")
    title, due = "Über\r\nBcc: x@x.org =?utf-8?q?a?=", datetime(2036, 1, 7, 20, tzinfo=UTC)
    terms = {"title": title, "due_at": due, "mode": "practice", "created_by": cleo, "pass_mark": 80}
    people = {"people": [ana, ben, rhea], "team": None, "attempt_limit": 1}
    made = assignments.assign(case_set=case.case_set, length=1, **people, **terms)
    assignments.postpone(assignment=made, due_at=due)
    work()
    for_ana, for_ben = (each.get_content() for each in inbox)
    assert "Tuesday 8 January 2036 at 01:30 (Asia/Kolkata)" in for_ana
    assert "Monday 7 January 2036 at 20:00 (UTC)" in for_ben
    assert path_in(for_ana) == made.get_absolute_url()
    assert inbox[0]["Subject"].strip() == "New assignment: Über Bcc: x@x.org = ?utf-8?q?a?="
    assert inbox[0]["Bcc"] is None


def test_mail_goes_with_its_transaction_and_its_key(inbox, settings, ana):
    ana.email, message = "ana@x.org", {"subject": "A", "text": "B", "path": "/", "by": None}
    with transaction.atomic():
        outbox.send(to=[ana], **message)
        transaction.set_rollback(True)
    outbox.send(to=[ana, ana], **message)
    settings.SECRET_KEY = "another"
    work()
    assert "another secret key" in Mail.objects.get().error
    assert not inbox
