"""A person's draft of a set's policy or prompt: saving, running and publishing it."""

from typing import Any, Literal

from django.core.exceptions import ValidationError
from django.shortcuts import get_object_or_404
from ninja import Path, Query, Router, Status
from pydantic import BaseModel, ConfigDict, Field

from moderation import secrecy
from moderation.models import CaseSet
from moderation.splits import Split, cases_in
from moot.api.access import ApiRequest
from moot.api.errors import answers, check
from moot.api.evaluations import TrialOut, trial_out
from moot.api.pages import Page, Paging, each, page_of
from players.models import User
from players.permissions import may_evaluate, may_see_cases
from research.exports.selection import Id, Name
from research.models import Draft, Experiment
from research.tuning import drafts, experiments, looks, publishing
from research.tuning.forms import DraftForm
from research.tuning.starts import Start

router = Router(tags=["Tuning"])


class Revision(BaseModel):
    model_config = ConfigDict(extra="forbid")

    revision: str = Field(default="", description="Of the saved draft, as you last read it.")


class DraftIn(Revision):
    """What is left out stays as it is."""

    policy: str | None = Field(default=None, description="Markdown. A ## heading begins a clause.")
    prompt: str | None = Field(default=None, description="Null goes back to the run's own.")
    based_on: int | None = Field(default=None, description="The version that you reworded.")


class DraftOut(BaseModel):
    saved: bool = Field(description="If not, this is the published wording.")
    revision: str
    based_on: int
    published_version: int
    policy: str
    prompt: str | None = Field(description="Null keeps the run's own; empty is Moot's.")
    changed_clauses: list[str] = Field(description="Keys. An empty one is the name or summary.")
    kept_clauses: list[str] = Field(description="Titles of those left out, but still cited.")
    shared_with: list[str] = Field(description="The other sets under this policy.")
    cannot_publish: str = Field(description="Why not, or empty.")


class CaughtUp(DraftOut):
    clashes: list[str] = Field(description="What both had changed. The draft's wording stays.")


class FromRun(BaseModel):
    model_config = ConfigDict(extra="forbid")

    run: Id | None = Field(default=None, description="A model's; by default the latest finished.")


class SplitIn(FromRun):
    split: Literal["tune", "test"] = "tune"
    limit: int | None = Field(default=None, ge=1, description="By default as many as `run` played.")


class TryOut(BaseModel):
    id: int
    split: str
    start: int = Field(description="The run whose settings were reused.")
    before: int = Field(description="The earlier wording's run.")
    after: int = Field(description="The draft's run.")
    finished: bool = Field(description="Whether both have.")
    policy: str
    prompt: str


class SplitsOut(BaseModel):
    tune: int
    test: int
    looks: int = Field(description="How often the test split has been looked at.")


@router.get("sets/{slug}/splits", response=answers(SplitsOut))
def get_splits(request: ApiRequest, slug: Path[Name]) -> Any:
    case_set = _set(request.auth, slug)
    sizes = {split.value: len(cases_in(split, case_set.cases.live())) for split in Split}
    return {**sizes, "looks": looks.count(case_set)}


@router.get("sets/{slug}/draft", response=answers(DraftOut))
def get_draft(request: ApiRequest, slug: Path[Name]) -> Any:
    return _shown(_draft(request.auth, slug))


@router.put("sets/{slug}/draft", response=answers(DraftOut))
def save_draft(request: ApiRequest, slug: Path[Name], wanted: DraftIn) -> Any:
    """Moderators never see it. A `revision` that is not the saved one is refused."""
    draft = _draft(request.auth, slug)
    data = {"policy": draft.policy, "based_on": draft.based_on.number}
    check(form := DraftForm(data | wanted.model_dump(exclude_none=True), case_set=draft.case_set))
    prompt = None if wanted.prompt is None else form.cleaned_data["prompt"]
    is_given = "prompt" in wanted.model_fields_set
    return _shown(form.save(by=request.auth, prompt=prompt if is_given else draft.prompt))


@router.delete("sets/{slug}/draft", response=answers(None, 204))
def discard_draft(request: ApiRequest, slug: Path[Name], seen: Query[Revision]) -> Any:
    drafts.discard(draft=_draft(request.auth, slug), revision=seen.revision)
    return Status(204, None)


@router.post("sets/{slug}/draft/trials", response=answers(TrialOut, 202))
def try_draft(request: ApiRequest, slug: Path[Name], wanted: FromRun) -> Any:
    """On three cases of the tune split. It stores no run."""
    draft = _draft(may_evaluate.require(request.auth), slug)
    return Status(202, trial_out(experiments.try_out(draft=draft, start=_start(draft, wanted))))


@router.post("sets/{slug}/draft/runs", response=answers(TryOut, 202))
def run_draft(request: ApiRequest, slug: Path[Name], wanted: SplitIn) -> Any:
    """The earlier wording is run too if it has not played those cases. Finished runs are reused."""
    draft = _draft(may_evaluate.require(request.auth), slug)
    start = _start(draft, wanted)
    limit = wanted.limit if "limit" in wanted.model_fields_set else start.usual_limit
    tried = experiments.run(draft=draft, start=start, split=wanted.split, limit=limit)
    return Status(202, _tried(tried))


@router.get("sets/{slug}/draft/runs", response=answers(Page[TryOut]))
def list_draft_runs(request: ApiRequest, slug: Path[Name], paging: Query[Paging]) -> Any:
    theirs = experiments.of(_set(may_evaluate.require(request.auth), slug), request.auth)
    return page_of(request, theirs, paging, each(theirs, _tried))


@router.post("sets/{slug}/draft/catch-up", response=answers(CaughtUp))
def catch_up_draft(request: ApiRequest, slug: Path[Name]) -> Any:
    """Brings in the versions that were published since the draft began."""
    clashes = publishing.catch_up(draft=_draft(request.auth, slug))
    return {**_shown(_draft(request.auth, slug)), "clashes": clashes}


@router.post("sets/{slug}/draft/publish", response=answers(DraftOut))
def publish_draft(request: ApiRequest, slug: Path[Name], seen: Revision) -> Any:
    publishing.publish(draft=_draft(request.auth, slug), revision=seen.revision, by=request.auth)
    return _shown(_draft(request.auth, slug))


def _set(user: User, slug: str) -> CaseSet:
    may_see_cases.require(user)
    secrecy.check_set(user, case_set := get_object_or_404(CaseSet, slug=slug))
    return case_set


def _draft(user: User, slug: str) -> Draft:
    return drafts.draft_of(_set(user, slug), user)


def _start(draft: Draft, wanted: FromRun) -> Start:
    if not (start := Start.find(draft.case_set, wanted.run)):
        raise ValidationError("Run a model on this set first.")
    return start


def _shown(draft: Draft) -> dict[str, Any]:
    review = publishing.review(draft)
    return {
        "saved": bool(draft.pk),
        "revision": drafts.revision_of(draft),
        "based_on": draft.based_on.number,
        "published_version": draft.case_set.policy.next_number - 1,
        "policy": draft.policy,
        "prompt": draft.prompt,
        "changed_clauses": [section.key for section in review.sections],
        "kept_clauses": review.kept,
        "shared_with": [case_set.slug for case_set in review.sharing],
        "cannot_publish": review.obstacle,
    }


def _tried(tried: Experiment) -> dict[str, Any]:
    after = Start(tried.after)
    runs = {"start": tried.start_id, "before": tried.before_id, "after": tried.after_id}
    wording = {"policy": drafts.text_of(after.version), "prompt": after.prompt}
    finished = not experiments.unfinished(tried)
    return {"id": tried.pk, "split": tried.split, "finished": finished, **runs, **wording}
