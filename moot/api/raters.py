"""A set's imported raters, and who each of them is."""

from typing import Any

from django.shortcuts import get_object_or_404
from ninja import Path, Query, Router, Status
from pydantic import BaseModel, ConfigDict, Field

from moot.api.access import ApiRequest
from moot.api.errors import answers
from moot.api.pages import Page, Paging, page_of
from players import links
from research.exports.selection import Id, Name
from training.audits.access import led_set
from training.raters import services
from training.raters.directory import Directory, Entry

router = Router(tags=["Audits"])


class RaterOut(BaseModel):
    id: int
    name: str
    user: str | None = Field(description="The name of the account that it is linked to.")
    also: list[str] = Field(description="The same person's other raters, each as SET/RATER.")
    suggested: str | None = Field(description="Who it probably is. Nothing is linked unasked.")


class Link(BaseModel):
    model_config = ConfigDict(extra="forbid")

    rater: Name
    to: str = Field(max_length=300, description="A user's name or e-mail address, or SET/RATER.")


class LinksIn(BaseModel):
    links: list[Link] = Field(max_length=services.MOST_AT_ONCE)


class LinksOut(BaseModel):
    linked: int = Field(description="How many of the links are new.")


@router.get("sets/{slug}/raters", response=answers(Page[RaterOut]))
def list_raters(request: ApiRequest, slug: Path[Name], paging: Query[Paging]) -> Any:
    case_set = led_set(request.auth, slug)

    def show(ids: list[int]) -> list[RaterOut]:
        directory = Directory(case_set)
        found = {each.pk: each for each in directory.raters}
        return [_shown(directory, found[pk]) for pk in ids if pk in found]

    return page_of(request, links.raters().filter(runs__case_set=case_set), paging, show)


@router.post("sets/{slug}/raters/links", response=answers(LinksOut))
def link_raters(request: ApiRequest, slug: Path[Name], body: LinksIn) -> Any:
    """All of the links are made, or none. Sending them again changes nothing."""
    pairs = {f"links.{at}": (each.rater, each.to) for at, each in enumerate(body.links)}
    return {"linked": services.link(case_set=led_set(request.auth, slug), pairs=pairs)}


@router.delete("sets/{slug}/raters/{id}/link", response=answers(None, 204))
def unlink_rater(request: ApiRequest, slug: Path[Name], id: Path[Id]) -> Any:
    """The person's other raters stay linked to each other, and to their account."""
    rater = get_object_or_404(links.raters(), runs__case_set=led_set(request.auth, slug), pk=id)
    services.unlink(rater=rater.pk)
    return Status(204, None)


def _shown(directory: Directory, rater: Entry) -> RaterOut:
    account = directory.account_of(rater)
    suggestion = None if rater.declined else directory.suggestion(rater)
    return RaterOut(
        id=rater.pk,
        name=rater.name,
        user=account.name if account else None,
        also=[each.reference for each in directory.other_raters_of(rater)],
        suggested=suggestion.to.reference if suggestion else None,
    )
