"""An export as a download, for the button and for REST."""

from django.http import HttpResponseBase
from django.utils.text import slugify

from moderation.importing import bundles
from moderation.models import CaseSet
from players.downloads import download
from research.exports.formats import FORMATS
from research.exports.rows import Reader
from research.exports.selection import Selection


def decisions_file(selection: Selection, format_name: str, *, pseudonyms: bool) -> HttpResponseBase:
    chosen = FORMATS[format_name]
    stem = f"run-{selection.run}" if selection.run else slugify(selection.set or "") or "decisions"
    pieces = chosen.write(Reader(pseudonyms).batches(selection.decisions()))
    return download(pieces, f"{stem}.{chosen.suffix}", chosen.content_type)


def set_file(case_set: CaseSet) -> HttpResponseBase:
    return download(bundles.dump(case_set), f"{case_set.slug}.set.json", "application/json")
