"""Telling people of their assignments."""

from django.utils import timezone

from players.mail import outbox
from training.models import Assignment


def announce(assignment: Assignment, news: str) -> None:
    def text() -> str:
        due = timezone.localtime(assignment.due_at)
        return (
            f"Your assignment “{assignment.title}” is due on {due:%A} {due.day} "
            f"{due:%B %Y at %H:%M} ({due.tzinfo})."
        )

    outbox.send(
        to=assignment.assignees(),
        subject=f"{news}: {assignment.title}",
        text=text,
        path=assignment.get_absolute_url(),
        by=assignment.created_by,
    )
