"""The job that hands mail to the mail server."""

import logging
import smtplib
import ssl
from contextlib import suppress
from datetime import timedelta
from email.utils import make_msgid, parseaddr

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.db.models import F, Q
from django.db.models.functions import Now
from django.utils import timezone

from moot.lib.jobs.job import Job
from players.mail.content import Content
from players.models import Mail

_RETRY_MINUTES = {0: 1, 1: 10, 2: 60, 3: 360}  # By the number of earlier failures.
_DUE = Mail.objects.filter(Q(failures=0) | Q(retry_at__lte=Now()))
_log = logging.getLogger(__name__)


class MailJob(Job[Mail], name="mail"):
    # Only the oldest, so that a slow mail server holds one of the workers' threads and no more.
    pending = Mail.objects.filter(pk__in=_DUE.order_by("pk").values("pk")[:1])

    def run(self, row: Mail) -> None:
        if (link := row.invitation) and (link.used_at or link.expires_at < timezone.now()):
            row.delete()  # It was passed on by hand, or is too late.
        elif not settings.EMAIL_HOST:
            self.fail(row, "EMAIL_URL is not set for the worker.")
        elif not row.content:
            self.fail(row, "It cannot be read, since it was written under another secret key.")
        elif "=?" in row.address:  # Python would decode it, into another address.
            self.fail(row, "An address that holds =? cannot be mailed.")
        else:
            self._deliver(row, row.content)
        self.wake_unattended()

    def fail(self, row: Mail, cause: str) -> None:
        _record_failure([row], cause)

    def _deliver(self, row: Mail, content: Content) -> None:
        server, is_open = get_connection(), False
        try:
            server.open()
            is_open = True
            server.send_messages([_message(row.address, content)])
        except OSError as error:  # SMTP's and TLS's errors are among these.
            # Each of the others would only wait for the same server.
            _record_failure([row] if is_open else list(_DUE.all()), _cause_of(error))
        else:
            row.delete()
        finally:
            with suppress(OSError):
                server.close()


def _message(address: str, content: Content) -> EmailMessage:
    # Mail programs decode "=?" in a header, and a line break would begin another.
    subject = " ".join(content.subject.replace("=?", "= ?").split())
    domain = parseaddr(settings.DEFAULT_FROM_EMAIL)[1].rpartition("@")[2]
    headers = {"Auto-Submitted": "auto-generated", "Message-ID": make_msgid(domain=domain)}
    body = f"{content.text}\n\n{content.link}\n"
    return EmailMessage(subject, body, to=[address], headers=headers)


def _record_failure(rows: list[Mail], cause: str) -> None:
    _log.warning("Mail was not sent. %s", cause)
    for failures in {row.failures for row in rows}:
        minutes = _RETRY_MINUTES.get(failures)
        retry_at = timezone.now() + timedelta(minutes=minutes) if minutes else None
        alike = Mail.objects.filter(pk__in=[row.pk for row in rows], failures=failures)
        alike.update(failures=F("failures") + 1, retry_at=retry_at, error=cause)


def _cause_of(error: OSError) -> str:
    """Without the server's own words, which can quote an address, since this is logged."""
    match error:
        case smtplib.SMTPAuthenticationError():
            return "The mail server refused the name and password in EMAIL_URL."
        case smtplib.SMTPRecipientsRefused():
            code = next(iter(error.recipients.values()))[0]
            return f"The mail server refused this address, with code {code}."
        case smtplib.SMTPSenderRefused():
            return f"The mail server refused MOOT_MAIL_FROM, with code {error.smtp_code}."
        case smtplib.SMTPResponseException():
            return f"The mail server refused it, with code {error.smtp_code}."
        case smtplib.SMTPNotSupportedError():
            return "The mail server does not offer the TLS or the sign-in that EMAIL_URL asks for."
        case ssl.SSLError():
            return "TLS failed. Check the mail server's certificate, and the scheme of EMAIL_URL."
    return "The mail server could not be reached, or did not answer in time."
