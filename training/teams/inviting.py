"""The page on which a lead invites many people, and revokes invitations."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from moot.lib.downloads.spreadsheets import as_cell
from moot.lib.pages import page_asked_for, page_with_forms
from players.mail import outbox
from players.people import invitations
from players.people.bulk_invitations import InviteForm
from players.people.requests import SignedInRequest
from players.permissions import may_lead


@page_with_forms
def invite(request: SignedInRequest) -> HttpResponse:
    by = may_lead.require(request.user)
    waiting = invitations.open_to(by).select_related("team").order_by("-pk")
    if revoked := request.POST.get("revoke"):
        if revoked.isdecimal() and waiting.filter(pk=revoked[:18]).delete()[0]:
            messages.success(request, "The invitation is revoked, and its link no longer works.")
        return redirect(request.get_full_path())
    form = InviteForm(request.POST or None, by=by, initial={"team": request.GET.get("team")})
    context: dict[str, object] = {"sends_mail": outbox.is_on()}
    if form.is_valid():
        context["outcome"] = outcome = form.save(request)
        context["links"] = "\n".join(
            "\t".join([as_cell(made.note), as_cell(made.email), link])
            for made, link in outcome.invited
        )
        kept = {name: form.cleaned_data[name] for name in ("role", "team")}
        form = InviteForm(None, by=by, initial=kept)
    context |= {"form": form, "days": settings.MOOT_INVITATION_DAYS}
    context["page"] = page_asked_for(request, waiting)
    return render(request, "training/invite.html", context)
