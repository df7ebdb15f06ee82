"""The accuracy of real decisions, from the audits."""

from typing import Any

from ninja import Path, Query, Router
from pydantic import BaseModel, Field

from moot.api.access import ApiRequest
from moot.api.errors import answers
from research.exports.selection import Id, Name
from training.audits.scorecards import periods, report
from training.audits.scorecards.results import By, Scorecard
from training.audits.scorecards.scope import Scope, audit_named, set_for
from training.audits.scorecards.tally import Tally

router = Router(tags=["Audits"])


class ScorecardOptions(BaseModel):
    audit: Name = Field(default="", description="Its name. By default, all of the set's together.")
    by: By = "player"
    period: periods.Period | None = Field(default=None, description="Give a row for each.")
    player: Id | None = Field(default=None, description="Only this person, by a row's id.")
    group: Name = Field(default="", description="Only this team or vendor.")
    during: str | None = Field(
        default=None, pattern=periods.NAME, description="Only this period, such as 2026-W10."
    )


@router.get("sets/{slug}/scorecard", response=answers(Scorecard))
def get_scorecard(request: ApiRequest, slug: Path[Name], options: Query[ScorecardOptions]) -> Any:
    """Curators and admins get everyone's decisions. Anyone else gets only their own."""
    case_set = set_for(request.auth, slug)
    audit = audit_named(case_set, options.audit)
    scope = Scope(case_set, audit, options.player, options.group, options.during or "")
    return report.scorecard(Tally(scope.seen_by(request.auth)), options.by, options.period)
