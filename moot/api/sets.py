"""Sets and their cases."""

from datetime import datetime
from typing import Any, Literal

from django.core.exceptions import ValidationError
from django.shortcuts import get_object_or_404
from ninja import Path, Query, Router
from pydantic import BaseModel, ConfigDict, Field, StrictFloat

from moderation.games.registry import TASKS
from moderation.models import Case, CaseSet
from moot.api.access import ApiRequest
from moot.api.errors import Error, answers, check, error
from moot.api.pages import Page, Paging, each, page_of
from moot.sets import cases, editing, facts
from moot.sets.overview import Overview, overview_of, recent_imports
from players.models import User
from players.permissions import may_see_cases
from research.exports.selection import Id, Name

router = Router(tags=["Sets"])
_VERSION = "Changes with what can be edited. Send it back to have another's edit noticed."


class SetOut(BaseModel):
    slug: str
    name: str
    description: str
    task: str
    labels: list[str] = Field(description="The verdicts or labels that a player may give.")
    allowed_labels: list[str] = Field(description="Those that call for no action.")
    ordinal: bool
    multi_label: bool = Field(description="A post can have any number of the labels, or none.")
    prevalence: float | None = Field(description="The share of the real queue that needs action.")
    max_error: float = Field(description="The error accepted from a model that decides alone.")
    target_accuracy: float = Field(description="What scorecards hold real decisions to.")
    policy: str
    policy_version: int
    labelled_by: str = Field(description="Who made the keys: people or model.")
    public: bool
    retired: bool
    cases: int
    cases_with_key: int
    owner: str | None = Field(description="Who imported it. Moderators are not told.")


class SetDetail(SetOut):
    may: list[Literal[*facts.Allowed._fields]] = Field(description="What the caller may do.")  # type: ignore[valid-type]
    version: str = Field(description=_VERSION)


class SetFilters(Paging):
    task: Literal[*TASKS] | None = None  # type: ignore[valid-type]
    retired: bool | None = None


class RecentImport(BaseModel):
    by: str
    at: datetime
    cases_added: int
    cases_changed: int
    ratings_added: int


class OverviewOut(Overview):
    imports: list[RecentImport]


class _Edit(BaseModel):
    """What is left out, or null, stays as it is."""

    model_config = ConfigDict(extra="forbid")
    retired: bool | None = None
    version: str | None = Field(default=None, description="If it is no longer this one: 409.")


class SetEdit(_Edit):
    name: str | None = None
    description: str | None = None
    labels: list[str] | None = None
    allowed_labels: list[str] | None = None
    ordinal: bool | None = None
    labelled_by: str | None = None
    prevalence: StrictFloat | None = Field(default=None, description="0 to 1. Null clears it.")
    max_error: StrictFloat | None = Field(default=None, description="0 to 1.")
    target_accuracy: StrictFloat | None = Field(default=None, description="0 to 1.")

    def changes(self) -> dict[str, Any]:
        given = self.model_dump(include={"prevalence"}, exclude_unset=True)
        return self.model_dump(exclude_none=True) | given


class CaseEdit(_Edit):
    texts: list[str] | None = Field(default=None, description="One for each of its posts.")


class CaseFilters(Paging):
    q: str = Field(default="", description="Words in the post, or the case's id.")
    key: str = Field(default="", description=f"A verdict or label, or {cases.NO_KEY}.")
    split: Literal["", "tune", "test"] = ""


class CaseDetail(cases.CaseOut):
    revision: int = Field(description="What a ruling takes, to have another's edit noticed.")
    metadata: dict[str, Any]
    history: list[cases.RevisionOut] = Field(description="The latest 20, the newest first.")
    answers: list[cases.Tally] = Field(description="`GET decisions` lists them one by one.")
    votes: dict[str, int] = Field(description="By label, the votes of unnamed people.")
    version: str = Field(description=_VERSION)


@router.get("sets", response=answers(Page[SetOut]))
def list_sets(request: ApiRequest, filters: Query[SetFilters]) -> Any:
    show = each(_sets(), lambda case_set: _set(case_set, request.auth))
    return page_of(request, filters.matching(CaseSet.objects.all()), filters, show)


@router.get("sets/{slug}", response=answers(SetDetail))
def get_set(request: ApiRequest, slug: Path[Name]) -> Any:
    case_set = get_object_or_404(_sets(), slug=slug)
    may = [name for name, can in facts.allowed(request.auth, case_set)._asdict().items() if can]
    return _set(case_set, request.auth) | {"may": may, "version": editing.version_of(case_set)}


@router.patch("sets/{slug}", response=answers(SetDetail) | {409: Error})
def edit_set(request: ApiRequest, slug: Path[Name], edit: SetEdit) -> Any:
    """For curators, admins and the researcher who made it."""
    case_set = cases.set_with_keys(request.auth, slug)
    return _patch(request, case_set, edit.changes()) or get_set(request, slug)


@router.get("sets/{slug}/overview", response=answers(OverviewOut))
def get_overview(request: ApiRequest, slug: Path[Name]) -> Any:
    """What is known and what to do next, as the set's page says it to the caller."""
    case_set = facts.set_for(request.auth, slug)
    uploads = recent_imports(case_set) if facts.allowed(request.auth, case_set).import_more else ()
    imports = [
        RecentImport(
            by=upload.owner.username,
            at=upload.updated_at,
            cases_added=report["cases"]["added"],
            cases_changed=report["cases"]["changed"],
            ratings_added=report["ratings"]["added"],
        )
        for upload in uploads
        if (report := upload.report)
    ]
    return dict(overview_of(case_set, request.auth)) | {"imports": imports}


@router.get("sets/{slug}/cases", response=answers(Page[cases.CaseOut]))
def list_cases(request: ApiRequest, slug: Path[Name], filters: Query[CaseFilters]) -> Any:
    """It gives the keys, so the caller's later answers to these cases are not first attempts."""
    user, case_set = request.auth, cases.set_with_keys(request.auth, slug)
    check(form := cases.CaseFilter(filters.model_dump(), case_set))
    return page_of(request, form.cases(user), filters, lambda pks: cases.shown(user, case_set, pks))


@router.get("sets/{slug}/cases/{id}", response=answers(CaseDetail))
def get_case(request: ApiRequest, slug: Path[Name], id: Path[Id]) -> Any:
    case = cases.case_for(request.auth, slug, id)
    version = editing.version_of(case)  # First, so that an edit in between is noticed.
    return dict(cases.shown(request.auth, case.case_set, [id])[0]) | {
        "revision": case.revision_id,
        "metadata": case.metadata,
        "history": cases.history_of(case),
        "answers": cases.tally(cases.answers_to(case, request.auth)),
        "votes": cases.votes_on(case),
        "version": version,
    }


@router.patch("sets/{slug}/cases/{id}", response=answers(CaseDetail) | {409: Error})
def edit_case(request: ApiRequest, slug: Path[Name], id: Path[Id], edit: CaseEdit) -> Any:
    """For curators, admins and the researcher who made the set. A ruling corrects its key."""
    case = cases.case_for(request.auth, slug, id)
    editing.require_editor(request.auth, case.case_set)
    if edit.texts is not None and len(edit.texts) != (posts := case.posts.count()):
        raise ValidationError({"texts": f"Give one for each post. This case has {posts}."})
    changes = edit.model_dump(exclude_none=True, exclude={"texts"})
    texts = {f"text_{position}": text for position, text in enumerate(edit.texts or ())}
    names = {name: name.replace("text_", "texts.") for name in texts}
    return _patch(request, case, changes | texts, **names) or get_case(request, slug, id)


def _patch(
    request: ApiRequest, record: CaseSet | Case, changes: dict[str, Any], **names: str
) -> Any:
    """A refusal, or None once it is stored."""
    version = changes.pop("version", None)
    try:
        form = editing.patch(record=record, changes=changes, version=version, by=request.auth)
    except editing.OutdatedError:
        return error(409, "It was changed after that version. Read it again, and resend the edit.")
    check(form, **names)
    return None


def _sets() -> Any:
    return CaseSet.objects.select_related("policy__current", "created_by")


def _set(case_set: Any, user: User) -> dict[str, Any]:
    counts, owner = facts.counts_of(case_set), case_set.created_by
    labels, allowed = case_set.game.verdicts(case_set), case_set.game.taxonomy(case_set).allowed
    return dict(vars(case_set)) | {
        "labels": labels,
        "allowed_labels": [each for each in allowed if each in labels],
        "policy": case_set.policy.slug,
        "policy_version": case_set.policy.current.number,
        "public": case_set.is_public,
        "cases": counts.cases,
        "cases_with_key": counts.with_keys,
        "owner": owner.username if owner and may_see_cases(user) else None,
    }
