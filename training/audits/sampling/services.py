"""Drawing an audit, and deleting one."""

import secrets
from collections.abc import Iterable, Sequence
from datetime import date, datetime, time, timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Max, Min
from django.utils import timezone

from moderation.models import CaseSet
from moot.lib import locks
from moot.lib.writes.inserts import insert_rows
from players.models import User
from training.audits.auditing.services import close, set_auditors
from training.audits.decisions import real_decisions
from training.audits.sampling.design import Design, design_for, sample
from training.audits.sampling.forecast import Forecast, forecast_of
from training.audits.sampling.population import population_of
from training.models import Audit, Frame


def preview(**settings: Any) -> Forecast:
    """Takes the arguments of `_plan`, and stores nothing."""
    return Forecast.model_validate(_plan(**settings)[0].forecast)


def draw(
    *,
    case_set: CaseSet,
    name: str,
    seed: int | None = None,
    auditors: Iterable[User] = (),
    auditors_per_case: int = 1,
    created_by: User | None = None,
    **settings: Any,
) -> Audit:
    """Also takes the arguments of `_plan`."""
    _check_name(case_set, name)
    audit, design = _plan(case_set=case_set, **settings)  # Slow, and so before the lock.
    audit.name, audit.auditors_per_case, audit.created_by = name, auditors_per_case, created_by
    audit.seed = secrets.randbelow(10**9) if seed is None else seed
    places, packed = sample(design, audit.seed), design.pack()
    columns = (each[places].tolist() for each in (design.cases, design.strata, design.chances))
    with transaction.atomic():
        locks.lock_rows(CaseSet.objects.filter(pk=case_set.pk))
        _check_name(case_set, name)
        audit.save()
        Frame.objects.create(audit=audit, packed=packed)
        # `bulk_create` would hold the write lock too long for a very large sample.
        draws = [(audit.pk, *each) for each in zip(*columns, strict=True)]
        insert_rows("training_draw (audit_id, case_id, stratum, chance)", draws)
        set_auditors(audit=audit, people=auditors, by=created_by)
    return audit


@transaction.atomic
def delete(*, audit: Audit) -> None:
    """Keys, rulings and auditors' answers stay."""
    close(audit=audit)
    audit.delete()


def _check_name(case_set: CaseSet, name: str) -> None:
    if case_set.audits.filter(name=name).exists():
        raise ValidationError({"name": f"This set already has an audit named “{name}”."})


def _plan(
    *,
    case_set: CaseSet,
    size: int,
    by: Sequence[str] = (),
    since: date | None = None,
    until: date | None = None,
) -> tuple[Audit, Design]:
    """Both days are included, and are days in the time zone in force."""
    audit = Audit(case_set=case_set, size=size, by=list(dict.fromkeys(by)))
    audit.since = _start_of(since) if since else None
    audit.until = _start_of(until + timedelta(days=1)) if until else None
    population = population_of(audit)
    if not population.cells:
        raise ValidationError(_why_empty(case_set))
    design = design_for(population.cells, size)
    forecast = forecast_of(design, population.people, size, case_set.target_accuracy)
    audit.forecast = forecast.model_dump()
    return audit, design


def _start_of(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(day, time.min))


def _why_empty(case_set: CaseSet) -> str:
    decisions = real_decisions(case_set).filter(case__retired=False)
    first, last = decisions.aggregate(Min("decided_at"), Max("decided_at")).values()
    if not first:
        return "This set has no real decisions. Import a file that says who decided each case."
    return (
        "No case was decided in that period. This set's real decisions run from "
        f"{timezone.localdate(first)} to {timezone.localdate(last)}."
    )
