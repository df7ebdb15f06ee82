"""Mail that has not gone, shown to whoever caused it and to admins."""

from datetime import timedelta

from django.contrib import messages
from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from moot.lib.pages import page_asked_for, page_with_forms
from players.mail.sending import MailJob
from players.models import Mail, User
from players.people.requests import SignedInRequest
from players.permissions import may_administer, may_lead

_LATE = timedelta(minutes=5)


def visible_to(user: User) -> QuerySet[Mail]:
    return Mail.objects.all() if may_administer(user) else Mail.objects.filter(by=user)


def stuck(user: User) -> QuerySet[Mail]:
    """It has failed, or no worker has come to it."""
    return visible_to(user).filter(Q(failures__gt=0) | Q(created_at__lt=timezone.now() - _LATE))


@page_with_forms
def page(request: SignedInRequest) -> HttpResponse:
    unsent = visible_to(may_lead.require(request.user))
    match request.POST.get("do"):
        case "retry":
            unsent.update(failures=0, retry_at=None, error="")
            MailJob.wake_unattended()
            messages.success(request, "Moot is trying again. Reload this page to see how it went.")
        case "discard":
            # Not what has failed since the page was shown, which nobody has seen.
            shown = [pk[:18] for pk in request.POST.getlist("shown") if pk.isdecimal()]
            unsent.filter(pk__in=shown).delete()
            messages.success(request, "The mail is discarded. Its links still work.")
        case _:
            context = {"page": page_asked_for(request, unsent.order_by("pk"))}
            return render(request, "players/unsent_mail.html", context)
    return redirect("unsent-mail")
