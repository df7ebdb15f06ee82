"""An audit's auditors and findings. A ruling is made on the case, as any other is."""

from datetime import datetime
from typing import Any, Literal

from django.core.exceptions import ValidationError
from ninja import Path, Query, Router
from pydantic import BaseModel, Field

from moderation import disclosures
from moderation.models import Case, Decision
from moot.api.access import ApiRequest
from moot.api.errors import answers
from moot.api.pages import Page, Paging, page_of
from players.models import User
from research.exports.selection import Id, Name
from training.audits.access import led_audit
from training.audits.auditing import services
from training.audits.auditing.overview import Overview
from training.audits.auditing.queue import waiting_in
from training.audits.findings import Answer, Finding, State, findings
from training.models import Audit, Ruling

router = Router(tags=["Audits"])


class FindingFilters(Paging):
    state: State | None = None
    waiting: bool | None = Field(default=None, description="Whether it waits for a ruling.")


class AnswerOut(BaseModel):
    player: str
    verdict: str
    clause: str
    reason: str
    dispute: str | None = Field(description="Its maker's reason, while their dispute waits.")


class AuditRulingOut(BaseModel):
    outcome: Literal["set", "corrected", "upheld"]
    reason: str
    made_by: str | None
    made_at: datetime
    own_decision: bool = Field(description="Its maker also made the real decision.")


class FindingOut(BaseModel):
    id: int = Field(description="For `POST sets/{slug}/cases/{id}/rulings`, as is `revision`.")
    case_id: str
    revision: int
    state: State
    waiting: bool = Field(description="For a ruling, on a disagreement or a dispute.")
    verdict: str | None = Field(description="The right answer, if it is agreed or keyed.")
    clause: str | None
    decisions: list[AnswerOut] = Field(description="The real ones.")
    auditors: list[AnswerOut]
    ruling: AuditRulingOut | None = Field(description="The latest.")


class AuditorsIn(BaseModel, extra="forbid"):
    auditors: list[Name] = Field(max_length=1000, description="Usernames. They replace the list.")


class AuditProgress(BaseModel):
    auditors: list[str]
    states: dict[State, int]
    waiting: int = Field(description="Cases that wait for a ruling.")
    stranded: int = Field(description="Cases that none of these auditors can take.")
    closed_at: datetime | None


@router.get("audits/{id}/findings", response=answers(Page[FindingOut]))
def list_findings(request: ApiRequest, id: Path[Id], filters: Query[FindingFilters]) -> Any:
    """An auditor is told only the state of a case that still lacks an auditor's answer."""
    user, audit = request.auth, led_audit(request.auth, id)
    found = findings(audit.case_set, audit.draws.all())
    waiting, is_auditor = waiting_in(audit, found), audit.auditors.filter(pk=user.pk).exists()
    wanted = [
        case
        for case, each in found.items()
        if filters.state in {None, each.state} and filters.waiting in {None, case in waiting}
    ]

    def show(draws: list[int]) -> list[FindingOut]:
        cases = Case.objects.filter(draws__in=draws).order_by("draws")
        shown = {c.pk: found[c.pk] for c in cases if not (is_auditor and found[c.pk].lacking)}
        disclosures.record(user, list(shown))
        return _items(
            list(cases), {c.pk: Finding(found[c.pk].state) for c in cases} | shown, waiting
        )

    return page_of(request, audit.draws.filter(case__in=wanted), filters, show)


@router.get("audits/{id}/progress", response=answers(AuditProgress))
def read_progress(request: ApiRequest, id: Path[Id]) -> Any:
    return _progress(led_audit(request.auth, id), request.auth)


@router.put("audits/{id}/auditors", response=answers(AuditProgress))
def set_auditors(request: ApiRequest, id: Path[Id], body: AuditorsIn) -> Any:
    audit = led_audit(request.auth, id)
    people = list(User.objects.filter(is_active=True, username__in=body.auditors))
    for name in sorted({*body.auditors} - {each.username for each in people}):
        raise ValidationError({"auditors": f"No active user is named {name!r}."})
    services.set_auditors(audit=audit, people=people, by=request.auth)
    return _progress(audit, request.auth)


@router.post("audits/{id}/close", response=answers(AuditProgress))
def close_an_audit(request: ApiRequest, id: Path[Id]) -> Any:
    """No more cases are dealt, and each counts with the answers that it has. Rulings go on."""
    services.close(audit=(audit := led_audit(request.auth, id)))
    return _progress(audit, request.auth)


def _progress(audit: Audit, user: User) -> AuditProgress:
    overview = Overview(audit, user)
    return AuditProgress(
        auditors=[each.user.username for each in overview.auditors],
        states={state: overview.counts[state] for state in State},
        waiting=overview.waiting,
        stranded=overview.stranded,
        closed_at=audit.closed_at,
    )


def _items(cases: list[Case], found: dict[int, Finding], waiting: set[int]) -> list[FindingOut]:
    given = [a.decision for each in found.values() for a in each.real + each.answers]
    decisions = Decision.objects.select_related("player", "dispute").in_bulk(given)
    made = Ruling.objects.filter(case__in=cases, position=0).order_by("pk")
    rulings = {each.case_id: each for each in made.select_related("before", "made_by__player")}

    def answer(each: Answer) -> AnswerOut:
        decision = decisions[each.decision]
        dispute = getattr(decision, "dispute", None)
        return AnswerOut(
            player=decision.player.name,
            verdict=each.verdict,
            clause=each.clause,
            reason=decision.reason,
            dispute=dispute.reason if dispute and not dispute.ruling_id else None,
        )

    def ruling(each: Ruling) -> AuditRulingOut:
        by = each.made_by
        fields = {"outcome": each.outcome, "reason": each.reason, "made_at": each.made_at}
        own = {
            "made_by": by and by.username,
            "own_decision": found[each.case_id].was_decided_by(by),
        }
        return AuditRulingOut.model_validate(fields | own)

    return [
        FindingOut(
            id=case.pk,
            case_id=case.key,
            revision=case.revision_id or 0,
            state=found[case.pk].state,
            waiting=case.pk in waiting,
            verdict=found[case.pk].verdict or None,
            clause=found[case.pk].clause or None,
            decisions=list(map(answer, found[case.pk].real)),
            auditors=list(map(answer, found[case.pk].answers)),
            ruling=ruling(rulings[case.pk]) if case.pk in rulings else None,
        )
        for case in cases
    ]
