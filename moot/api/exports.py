"""Files. Each is sent while it is made."""

from typing import Any, Literal

from django.shortcuts import get_object_or_404
from ninja import Path, Query, Router
from pydantic import Field

from moderation.models import CaseSet, Run
from moot.api.access import ApiRequest
from moot.api.errors import answers
from players.permissions import may_export
from research.exports import serving
from research.exports.formats import FORMATS, FormatName
from research.exports.selection import Id, Name, Selection

router = Router(tags=["Exports"])


def a_file(*content_types: str) -> dict[str, Any]:
    """The arguments of a route that answers with a file."""
    content = {name: {"schema": {"type": "string", "format": "binary"}} for name in content_types}
    extra = {"responses": {200: {"description": "The file", "content": content}}}
    return {"response": answers(None), "openapi_extra": extra}


_TYPES = [each.content_type for each in FORMATS.values()]


class Export(Selection):
    format: FormatName = "jsonl"
    pseudonyms: bool = Field(default=False, description="Instead of people's names.")


class SetExport(Export):
    format: Literal[FormatName, "set"] = Field(  # type: ignore[assignment]
        default="jsonl", description="set is the cases, policy and precedents, for an import."
    )


@router.get("decisions/export", **a_file(*_TYPES))
def export_decisions(request: ApiRequest, wanted: Query[Export]) -> Any:
    may_export.require(request.auth)
    return _file(request, wanted)


@router.get("runs/{id}/export", **a_file(*_TYPES))
def export_run(request: ApiRequest, id: Path[Id], wanted: Query[Export]) -> Any:
    may_export.require(request.auth)
    return _file(request, wanted.model_copy(update={"run": get_object_or_404(Run, pk=id).pk}))


@router.get("sets/{slug}/export", **a_file(*_TYPES, "application/json"))
def export_set(request: ApiRequest, slug: Path[Name], wanted: Query[SetExport]) -> Any:
    may_export.require(request.auth)
    case_set = get_object_or_404(CaseSet, slug=slug)
    if wanted.format == "set":
        return serving.set_file(case_set, user=request.auth)
    return _file(request, wanted.model_copy(update={"set": slug}))


def _file(request: ApiRequest, wanted: Export) -> Any:
    return serving.decisions_file(
        wanted, wanted.format, pseudonyms=wanted.pseudonyms, user=request.auth
    )
