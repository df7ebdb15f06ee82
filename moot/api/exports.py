"""Files. Each is sent while it is made."""

from typing import Any, Literal

from django.shortcuts import get_object_or_404
from ninja import Path, Query, Router
from pydantic import Field

from moderation.models import CaseSet, Run
from moot.api.access import ApiRequest
from moot.api.errors import answers
from players.permissions import may_export
from research.exports import keys
from research.exports.downloads import Export, decisions_file, set_file
from research.exports.formats import FORMATS, FormatName
from research.exports.selection import Id, Name

router = Router(tags=["Exports"])
_BYTES, _SCHEMAS = {"type": "string", "format": "binary"}, {"application/json": {"type": "object"}}


def a_file(*content_types: str) -> dict[str, Any]:
    """The arguments of a route that answers with a file."""
    content = {name: {"schema": _SCHEMAS.get(name, _BYTES)} for name in content_types}
    extra = {"responses": {200: {"description": "The file", "content": content}}}
    return {"response": answers(None), "openapi_extra": extra}


_TYPES = [each.content_type for each in FORMATS.values()]


class SetExport(Export):
    format: Literal[FormatName, "sft-keys", "set"] = Field(  # type: ignore[assignment]
        default="jsonl",
        description="sft-keys is the answer keys as chat examples, and takes only split. "
        "set is the cases, policy and precedents, for an import.",
    )


@router.get("decisions/export", **a_file(*_TYPES))
def export_decisions(request: ApiRequest, wanted: Query[Export]) -> Any:
    may_export.require(request.auth)
    return decisions_file(wanted, user=request.auth)


@router.get("runs/{id}/export", **a_file(*_TYPES))
def export_run(request: ApiRequest, id: Path[Id], wanted: Query[Export]) -> Any:
    may_export.require(request.auth)
    wanted.run = get_object_or_404(Run, pk=id).pk
    return decisions_file(wanted, user=request.auth)


@router.get("sets/{slug}/export", **a_file(*_TYPES, "application/json"))
def export_set(request: ApiRequest, slug: Path[Name], wanted: Query[SetExport]) -> Any:
    may_export.require(request.auth)
    case_set = get_object_or_404(CaseSet, slug=slug)
    if wanted.format == "set":
        return set_file(case_set, user=request.auth)
    if wanted.format == keys.FORMAT:
        return keys.keys_file(case_set, wanted, user=request.auth)
    return decisions_file(wanted.model_copy(update={"set": slug}), user=request.auth)
