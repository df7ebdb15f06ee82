"""Queuing mail. Call these in the action's transaction, so that both are stored or neither."""

from collections.abc import Callable, Iterable

from django.conf import settings
from django.utils import timezone

from players.mail.content import Content
from players.mail.sending import MailJob
from players.models import Invitation, Mail, User
from players.people import address


def is_on() -> bool:
    return bool(settings.EMAIL_HOST)


def send(
    *, to: Iterable[User], subject: str, text: str | Callable[[], str], path: str, by: User | None
) -> None:
    """Mail each active person who has an address, except `by`, who is shown any failure.

    A function for `text` is called in each reader's time zone. Never give it a post's text.
    """
    if not is_on():
        return
    queued, link = [], address.link(path)
    for user in dict.fromkeys(to):
        if user.email and user.is_active and user != by:
            with timezone.override(user.zone):
                content = Content(subject, text() if callable(text) else text, link)
            queued.append(Mail(address=user.email, user=user, by=by, encrypted=content.encrypted()))
    _queue(queued)


def send_invitation(invitation: Invitation, content: Content) -> None:
    """Revoking the invitation withdraws its mail."""
    if is_on() and invitation.email:
        mail = Mail(address=invitation.email, invitation=invitation, by=invitation.created_by)
        mail.encrypted = content.encrypted()
        _queue([mail])


def _queue(queued: list[Mail]) -> None:
    if Mail.objects.bulk_create(queued) and MailJob.pending.filter(pk=queued[0].pk).exists():
        MailJob.wake(queued[0].pk)  # Otherwise the message before it will.
