import pydantic
from django.core.exceptions import BadRequest, ValidationError
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from moderation.models import CaseSet
from players.people.requests import SignedInRequest
from players.permissions import may_export
from research.exports import downloads, keys
from research.exports.formats import FORMATS
from research.exports.selection import Selection


@require_safe
def export(request: SignedInRequest) -> HttpResponseBase:
    may_export.require(request.user)
    try:
        selection = Selection.model_validate({k: v for k, v in request.GET.items() if v})
    except pydantic.ValidationError as failure:
        raise BadRequest("{loc[0]}: {msg}.".format_map(failure.errors()[0])) from None
    if selection.set is not None:
        get_object_or_404(CaseSet, slug=selection.set)
    name = request.GET.get("format", "jsonl")
    if name == "set":
        return downloads.set_file(get_object_or_404(CaseSet, slug=selection.set), user=request.user)
    if name == keys.FORMAT:
        case_set = get_object_or_404(CaseSet, slug=selection.set)
        try:
            return keys.keys_file(case_set, selection, user=request.user)
        except ValidationError as error:
            raise BadRequest(error.message) from None
    if name not in FORMATS:
        raise BadRequest(f"format: use one of {', '.join(FORMATS)}, {keys.FORMAT} and set.")
    wanted = {**dict(selection), "format": name, "pseudonyms": "pseudonyms" in request.GET}
    return downloads.decisions_file(downloads.Export.model_validate(wanted), user=request.user)
