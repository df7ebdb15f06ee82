"""Naming auditors, giving them their cases, and closing an audit. They play ordinary runs."""

import math
import random
from collections.abc import Iterable
from datetime import timedelta

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from moderation import disclosures, runs, secrecy
from moderation.models import Case, Episode, Run
from moderation.models.exams import with_copies
from moot.lib import locks
from players.mail import outbox
from players.models import User
from training.audits.auditing.dealing import Work
from training.models import Audit, AuditRun

LONGEST_RUN = 50
# A run holds its cases back from other auditors, until it has been left for this long.
LEFT_AFTER = timedelta(minutes=30)
_CLOSED = "This audit is closed."


@transaction.atomic
def set_auditors(*, audit: Audit, people: Iterable[User], by: User | None) -> None:
    """Whoever is taken off keeps the answers that they gave, and gives back their other cases."""
    _lock(audit)
    if audit.closed_at:
        raise ValidationError(_CLOSED)
    chosen = set(people)
    added = chosen - set(audit.auditors.all())
    audit.auditors.set(chosen)
    for run in _open_runs(audit).exclude(player__user__in=chosen):
        runs.close_run(run=run)
    outbox.send(
        to=added,
        subject=f"You are an auditor of “{audit}”",
        text=f"You have been asked to audit decisions in {audit.case_set}.",
        path=reverse("home"),
        by=by,
    )


@transaction.atomic
def start(*, audit: Audit, user: User) -> Run:
    """Their run that is under way, or else a new one on cases that nobody has in hand."""
    _lock(audit)
    if not audit.auditors.filter(pk=user.pk).exists():
        raise PermissionDenied("You are not one of this audit's auditors.")
    if audit.closed_at:
        raise ValidationError(_CLOSED)
    if under_way := _open_runs(audit).filter(player=user.player).first():
        return under_way
    work = Work(audit)
    if not (theirs := blind_to(user, work.may_take(user))):
        raise ValidationError(f"Nothing is left for you in “{audit}”. Thank you.")
    busy = {*secrecy.sealed_cases(user), *with_copies(runs.in_use(user.player))}
    if not (theirs := [case for case in theirs if case not in busy]):
        raise ValidationError("Its last cases are in an exam or a run that you have open. End it.")
    if not work.unclaimed(theirs):
        _close_left_runs(work.open_runs, theirs)
        work = Work(audit)  # One of them may have been answered at the last moment.
    if not (free := work.unclaimed(theirs)):
        raise ValidationError(
            "Other auditors are deciding the cases that are left. Any that they leave for "
            f"{LEFT_AFTER.seconds // 60} minutes can come to you."
        )
    share = math.ceil(len(work.found) * audit.auditors_per_case / audit.auditors.count())
    # The order of the draws spreads over the strata, in case the audit is never finished.
    in_order, is_free = audit.draws.order_by("pk").values_list("case", flat=True), set(free)
    plan = [case for case in in_order if case in is_free][: min(share, LONGEST_RUN)]
    random.SystemRandom().shuffle(plan)
    run = runs.create_run(
        player=user.player,
        case_set=audit.case_set,
        plan=plan,
        mode=Run.Mode.EXAM,  # Which seals its posts from them elsewhere, while it is open.
        purpose=Run.Purpose.AUDIT,
        withheld=True,  # For good, which also keeps its answers out of progress and comparisons.
    )
    AuditRun.objects.create(audit=audit, run=run)
    return run


def blind_to(user: User, cases: list[int]) -> list[int]:
    """Without those whose key they may have seen."""
    keyed = Case.objects.filter(pk__in=cases, revision__answer_key__isnull=False)
    seen = set(keyed.filter(disclosures.seen_by([user.pk])).values_list("pk", flat=True))
    return [case for case in cases if case not in seen]


@transaction.atomic
def close(*, audit: Audit) -> None:
    """No more cases are dealt, and each counts with the answers that it has. Rulings go on."""
    _lock(audit)
    for run in _open_runs(audit):
        runs.close_run(run=run)
    audit.closed_at = audit.closed_at or timezone.now()
    audit.save(update_fields=["closed_at"])


def _close_left_runs(open_runs: list[Run], wanted: list[int]) -> None:
    since = timezone.now() - LEFT_AFTER
    recent = Episode.objects.filter(run__in=open_runs, started_at__gt=since)
    active = set(recent.values_list("run", flat=True))
    for run in sorted(open_runs, key=lambda each: each.player_id):
        if run.started_at <= since and run.pk not in active and set(run.plan) & set(wanted):
            runs.close_run(run=run)


def _open_runs(audit: Audit) -> QuerySet[Run]:
    return Run.objects.filter(audit_run__audit=audit, closed_at=None).order_by("player")


def _lock(audit: Audit) -> None:
    """With the set's other audits, which may have drawn the same cases."""
    locks.lock_rows(Audit.objects.filter(case_set=audit.case_set_id))
    audit.refresh_from_db(fields=["closed_at"])
