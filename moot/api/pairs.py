"""Two runs compared case by case, and the correction of a key that they show to be wrong."""

from typing import Any, Literal

from django.core import signing
from django.core.exceptions import ValidationError
from django.shortcuts import get_object_or_404
from ninja import Path, Query, Router, Status
from pydantic import BaseModel, Field

from moderation import disclosures, secrecy
from moderation.models import Case, CaseSet
from moot.api.access import ApiRequest
from moot.api.errors import answers, check
from moot.api.pages import Page, Paging
from moot.lib.spool import batches
from players.permissions import may_compare
from research.comparison.choices import Key
from research.exports.selection import Id, Name
from research.pairs import cases
from research.pairs.figures import figures
from research.pairs.loading import Pair, load_named
from research.pairs.results import Outcome, PairedCase, RunComparison
from research.pairs.slices import slicing
from training.disputes.forms import RulingForm
from training.disputes.rulings import check_may_rule

router = Router(tags=["Comparisons"])
_RUN = "A run's id, or an agent's name, which stands for its newest finished run on `set`."


class Runs(BaseModel):
    first: Name = Field(description=_RUN)
    second: Name = Field(description=_RUN)
    set: Name | None = None
    split: Literal["", "tune"] = Field(
        default="", description="`tune` leaves out the test split's cases."
    )
    key: Key = Field(
        default="current", description="The keys as they stand, or those that graded each decision."
    )
    by: Name = Field(default="", description="A column to slice by, in place of the clause.")


class CaseFilters(Runs, Paging):
    outcome: Outcome | None = None
    slice: int | None = Field(default=None, description="The index of one of `slices`.")


class RulingIn(BaseModel, extra="forbid"):
    verdict: str
    reason: str = Field(
        default="",
        description="It becomes a corrected key's explanation. An audit's case needs one only to "
        "answer a dispute or to be published.",
    )
    position: int = Field(default=0, ge=0, description="Of a message in a queue, from 0.")
    details: dict[str, str] = Field(
        default={},
        description="The rest of the key: `clause`, or in a queue `category` and `severity`. "
        "What is left out stays as it is.",
    )
    revision: Id | None = Field(
        default=None, description="As you read it. If the case has changed since, it is refused."
    )
    publish: bool = Field(default=False, description="Publish the case as a precedent.")
    own_decision: bool = Field(
        default=False, description="Needed where you made the real decision on an audit's case."
    )


class RulingOut(BaseModel):
    corrected: bool = Field(description="False if the key was already so.")
    outcome: Literal["set", "corrected", "upheld"] = Field(description="`set` if it had no key.")
    revision: int
    precedent: str | None


@router.get("run-comparison", response=answers(RunComparison))
def compare_two_runs(request: ApiRequest, runs: Query[Runs]) -> Any:
    """For CI, go on only if `gate` is `pass`."""
    pair = _pair(request, runs)
    result = figures(pair, slicing(pair, runs.by))
    if not pair.totals_only:
        changed = [post.case for post in pair.posts if post.outcome in {"fixed", "broken"}]
        for batch in batches(changed):
            disclosures.record(request.auth, batch)
    return result


@router.get("run-comparison/cases", response=answers(Page[PairedCase]))
def list_compared_cases(request: ApiRequest, filters: Query[CaseFilters]) -> Any:
    pair = _pair(request, filters)
    if pair.totals_only:
        raise ValidationError("The test split shows only totals.")
    rest = posts = cases.chosen(
        pair, slicing(pair, filters.by), filters.outcome or "", filters.slice
    )
    # The list is worked out, not stored, so its cursor is the last post's case and position.
    signer, cursor, address = signing.Signer(salt=__name__), None, None
    if filters.cursor:
        try:
            last = signer.unsign_object(filters.cursor)
        except (signing.BadSignature, ValueError):
            advice = "Use the next_cursor of a page of this list."
            raise ValidationError({"cursor": advice}) from None
        rest = [post for post in posts if [post.case, post.position] > last]
    page = rest[: filters.limit]
    if len(rest) > len(page):
        query = request.GET.copy()
        cursor = query["cursor"] = signer.sign_object([page[-1].case, page[-1].position])
        address = request.build_absolute_uri(f"?{query.urlencode()}")
    items = cases.shown_to(request.auth, page)
    return {"items": items, "count": len(posts), "next_cursor": cursor, "next": address}


@router.post("sets/{slug}/cases/{id}/rulings", response=answers(RulingOut, 201), tags=["Library"])
def rule_on_a_key(request: ApiRequest, slug: Path[Name], id: Path[Id], body: RulingIn) -> Any:
    """Corrects a post's key, or upholds it. Every run is then marked by the new key."""
    case = get_object_or_404(Case, pk=id, case_set__slug=slug)
    check_may_rule(request.auth, case.case_set)
    if not case.revision or body.position >= len(case.revision.posts):
        raise ValidationError({"position": "The case has no post at this position."})
    blank = RulingForm(None, case=case, position=body.position)
    for name in body.details.keys() - {field.name for field in blank.details()}:
        raise ValidationError({"details": f"This case's key has no {name!r}."})
    if body.publish and "publish" not in blank.fields:
        raise ValidationError({"publish": "This set's players cannot search precedents."})
    given = body.model_dump(exclude={"details", "position"}, exclude_none=True)
    form = RulingForm({**blank.initial, **body.details, **given}, case=case, position=body.position)
    ruling = form.rule(by=request.auth)
    check(form)
    assert ruling
    disclosures.record(request.auth, [case.pk])
    precedent = ruling.precedent and ruling.precedent.key
    outcome = {"corrected": ruling.corrected, "revision": ruling.after_id, "precedent": precedent}
    return Status(201, outcome | {"outcome": ruling.outcome})


def _pair(request: ApiRequest, runs: Runs) -> Pair:
    user = may_compare.require(request.auth)
    case_set = get_object_or_404(CaseSet, slug=runs.set) if runs.set else None
    pair = load_named(runs.first, runs.second, case_set, split=runs.split, key=runs.key)
    secrecy.check_set(user, pair.case_set)
    return pair
