"""An export as a download, for the button and for REST."""

from typing import Any

from django.db.models import Q
from django.http import HttpResponseBase
from django.utils.text import slugify
from pydantic import Field

from moderation import disclosures, secrecy
from moderation.importing.set_file import dump
from moderation.models import CaseSet, Run
from moderation.regrading import released
from moot.lib.downloads.streaming import download
from players.activity.middleware import described
from players.models import User
from research.exports.formats import FORMATS, FormatName
from research.exports.rows import Reader
from research.exports.selection import Selection


class Export(Selection):
    format: FormatName = "jsonl"
    pseudonyms: bool = Field(default=False, description="Instead of people's names.")


def decisions_file(selection: Export, *, user: User) -> HttpResponseBase:
    of_the_run = Run.objects.filter(pk=selection.run or 0).values("case_set")
    sets = CaseSet.objects.all()
    if selection.set or selection.run:
        sets = sets.filter(Q(slug=selection.set) | Q(pk__in=of_the_run))
    # Refused, since a file without its rows would look complete.
    for case_set in secrecy.sealed_sets(user).filter(pk__in=sets):
        secrecy.check_set(user, case_set)
    for case_set in sets:
        secrecy.check_blind(user, case_set)
    decisions = selection.for_format(selection.format).decisions(user)
    disclosures.record(user, released(decisions).values("case"))
    chosen = FORMATS[selection.format]
    stem = f"run-{selection.run}" if selection.run else slugify(selection.set or "") or "decisions"
    batches = Reader(selection.pseudonyms).batches(decisions, in_order=chosen.is_typed)
    file = download(chosen.write(batches), f"{stem}.{chosen.suffix}", chosen.content_type)
    return described(file, **for_the_log(selection, selection.format, selection.pseudonyms))


def set_file(case_set: CaseSet, *, user: User) -> HttpResponseBase:
    secrecy.check_drafts(user, case_set.policy)  # Which covers the set's own keys.
    secrecy.check_blind(user, case_set)
    disclosures.record(user, case_set.cases.values("pk"))
    file = download(dump(case_set), f"{case_set.slug}.set.json", "application/json")
    return described(file, format="set", set=case_set.pk)


def for_the_log(selection: Selection, format: str, pseudonyms: bool) -> dict[str, Any]:
    """What the activity log says of an export. A filter by player is a name, and is left out."""
    case_set = CaseSet.objects.filter(slug=selection.set).values_list("pk", flat=True).first()
    return {"format": format, "set": case_set, "run": selection.run, "pseudonyms": pseudonyms}
