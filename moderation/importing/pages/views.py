"""The import's pages: upload, columns, preview, progress and result."""

from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django_htmx.http import HttpResponseClientRefresh

from moderation.games.registry import game_of
from moderation.importing import jobs
from moderation.importing.mapping import READING, Mapping
from moderation.importing.pages.forms import MappingForm
from moderation.importing.pages.reading import UploadForm
from moderation.importing.pages.wording import reworded
from moderation.importing.remembering import sets_that_fit
from moderation.importing.report import Report, Sample
from moderation.models import CaseSet, Import
from moot.lib.forms.submissions import handles_repeats
from moot.lib.pages import page_with_forms
from moot.lib.plurals import counted
from moot.lib.tables import limits
from moot.lib.tables.table import UNSTORABLE
from players.people.requests import SignedInRequest
from players.permissions import may_import

# A file up to this size is read and previewed within the request, in a second or so.
_SMALL_BYTES, _SMALL_IN_MEMORY = 1_000_000, 10_000_000
_STALE = "This import was changed in another tab or by an earlier click. This is its current state."


def _begin(upload: Import, job: str) -> HttpResponse:
    is_small = (upload.outline or {}).get("size", 0) <= _SMALL_IN_MEMORY
    if job != Import.Job.IMPORT and upload.size <= _SMALL_BYTES and is_small:
        jobs.ImportJob(upload.pk).work()
    else:
        jobs.ImportJob.wake(upload.pk)
    return redirect(upload)


def _typed_for(into: CaseSet) -> dict[str, Any]:
    return {"set": into.slug, "name": into.name, "task": into.task}


@page_with_forms
def start(request: SignedInRequest) -> HttpResponse:
    visible = Import.objects.visible_to(may_import.require(request.user))
    recent = visible.defer("outline", "typed", "mapping", "report")[:10]
    form = UploadForm(request.POST or None, request.FILES or None)
    into = CaseSet.objects.filter(slug=UNSTORABLE.sub("", request.GET.get("set", ""))).first()
    if form.is_valid():
        try:
            file, job = form.cleaned_data["file"], Import.Job.READ
            mapping = Mapping(set=into.slug if into else "")
            upload = jobs.receive(file, owner=request.user, job=job, mapping=mapping)
        except ValidationError as error:
            form.add_error("file", error)
        else:
            if into:
                Import.objects.filter(pk=upload.pk).update(typed=_typed_for(into))
            return _begin(upload, job)
    form.fields["file"].widget.attrs |= {
        "data-limit": settings.MOOT_MAX_IMPORT_BYTES,
        "data-too-large": limits.too_large(),
    }
    context = {"form": form, "into": into, "recent": recent, "days": settings.MOOT_UPLOAD_DAYS}
    return render(request, "moderation/importing/start.html", context)


@page_with_forms
def detail(request: SignedInRequest, pk: UUID) -> HttpResponse:
    upload = jobs.read_by(request.user, pk)
    if request.method == "POST":
        return _act(request, upload)
    if upload.is_active:
        page = "progress.html#progress" if request.htmx else "progress.html"
        return _page(request, upload, page, progress=jobs.progress_of(upload))
    if request.htmx:
        return HttpResponseClientRefresh()
    if upload.can_change and (not upload.can_confirm or "change" in request.GET):
        return _columns(request, MappingForm(None, upload=upload))
    if not upload.report:
        return _page(request, upload, "base.html")
    report = Report.model_validate(upload.report)
    report.policy = reworded(report.policy)
    name_of = game_of(report.task).verdict_name
    sets = CaseSet.objects.filter(slug=report.set)
    context = {
        "report": report,
        "facts": report.facts().items(),
        "samples": [(s, name_of(s.answer), _ratings(s)) for s in report.samples],
        "notes": [reworded(note) for note in report.notes],
        "is_playable": sets.playable().exists(),
        "case_set": sets.first(),
    }
    return _page(request, upload, "report.html", **context)


def _ratings(sample: Sample) -> list[tuple[str, str]]:
    scores = {name: f" ({score:.3g})" for name, score in sample.scores.items()}
    ratings = [(name, rating + scores.get(name, "")) for name, rating in sample.ratings.items()]
    return ratings + [(counted(count, "vote"), label) for label, count in sample.votes.items()]


@handles_repeats
@page_with_forms
def values(request: SignedInRequest, pk: UUID) -> HttpResponse:
    """The fields for the labels that the form's present choices give. It stores nothing."""
    upload = jobs.read_by(request.user, pk)
    return _page(request, upload, "values.html", form=MappingForm(request.POST, upload=upload))


def _act(request: SignedInRequest, upload: Import) -> HttpResponse:
    action, is_current = request.POST.get("do"), request.POST.get("turn") == str(upload.turn)
    if action == "discard" and upload.can_change:
        jobs.discard(upload)
        return redirect("import")
    if action == "confirm":
        if is_current and upload.can_confirm and jobs.queue(upload, Import.Job.IMPORT):
            return _begin(upload, Import.Job.IMPORT)
    # A form from an earlier turn, as after Back, is still what its sender wants previewed.
    elif upload.can_change:
        form = MappingForm(request.POST, upload=upload)
        typed, slug = form.typed(), UNSTORABLE.sub("", request.POST.get("into", ""))
        if into := CaseSet.objects.filter(slug=slug).first():
            how = {name: value for name, value in upload.mapping.items() if name in READING}
            job, mapping, typed = Import.Job.READ, how | {"set": slug}, how | _typed_for(into)
        elif not form.has_error("header_row") and (action == "read" or form.needs_reading()):
            job, mapping = Import.Job.READ, {"set": typed.get("set", ""), **form.reading()}
        elif form.is_valid():
            job, mapping = Import.Job.PREVIEW, form.mapping().given()
        else:
            return _columns(request, form, errors=[])
        if jobs.queue(upload, job, typed=typed, mapping=mapping):
            return _begin(upload, job)
    if action != "confirm" or upload.job != Import.Job.IMPORT:
        messages.info(request, _STALE)
    return redirect(upload)


def _columns(request: SignedInRequest, form: MappingForm, **context: Any) -> HttpResponse:
    notes = list(map(reworded, form.outline.notes))
    if not CaseSet.objects.filter(
        slug=UNSTORABLE.sub("", form.upload.typed.get("set", ""))
    ).exists():
        context["fitting"] = sets_that_fit([column.name for column in form.outline.columns])
    return _page(request, form.upload, "columns.html", form=form, notes=notes, **context)


def _page(request: SignedInRequest, upload: Import, name: str, **context: Any) -> HttpResponse:
    context = {"upload": upload, "errors": list(map(reworded, upload.errors))} | context
    return render(request, f"moderation/importing/{name}", context)
