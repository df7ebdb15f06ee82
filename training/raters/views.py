"""The page on which a lead says who a set's raters are."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render

from moot.lib.pages import id_in, page_asked_for, page_with_forms
from moot.lib.plurals import counted
from players.people.requests import SignedInRequest
from training.audits.access import led_set
from training.raters import services
from training.raters.directory import Directory
from training.raters.forms import ListForm, RowsForm

_A_PAGE = 500  # Django takes a form of at most 1,000 fields.


@page_with_forms
def index(request: SignedInRequest, slug: str) -> HttpResponse:
    case_set = led_set(request.user, slug)
    directory, do = Directory(case_set), request.POST.get("do")
    asked = id_in(request.POST.get("unlink"))
    if rater := next((each for each in directory.raters if each.pk == asked), None):
        services.unlink(rater=rater.pk)
        messages.success(request, f"{rater.name} is no longer linked to anyone.")
        return redirect(request.get_full_path())

    linked = [each for each in directory.raters if directory.account_of(each)]
    waiting = [each for each in directory.raters if not directory.account_of(each)]
    shows_linked = request.GET.get("show") == "linked" or not waiting
    page = page_asked_for(request, linked if shows_linked else waiting, _A_PAGE)
    # What was sent is read by rater, since another tab may have linked some of them meanwhile.
    sent = [each for each in directory.raters if f"rater-{each.pk}" in request.POST]
    rows = RowsForm(request.POST if sent else None, directory, sent or list(page))
    pasted = ListForm(request.POST if do == "paste" else None)
    form = rows if sent else pasted
    if form.is_valid():
        try:
            count = services.link(case_set=case_set, pairs=form.pairs())
        except ValidationError as error:
            form.refuse(error)
        else:
            services.decline(raters=form.declined())
            said = f"Made {counted(count, 'link')}." if count else "There was no new link to make."
            messages.success(request, said)
            return redirect(request.path)

    context = {
        "case_set": case_set,
        "page": page,
        "form": rows,
        "pasted": pasted,
        "shows_linked": shows_linked and not sent,
        "linked": len(linked),
        "waiting": len(waiting),
        "accounts": directory.accounts,
        "rows": [
            (each, field, suggestion, directory.account_of(each), directory.other_raters_of(each))
            for each, field, suggestion in rows.rows()
        ],
    }
    return render(request, "training/raters/index.html", context)
