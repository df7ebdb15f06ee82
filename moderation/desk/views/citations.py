"""Which clauses a reason will be read as citing, for the form in which it is being typed."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from moderation.desk.forms import DecisionForm
from moderation.rules.citations import cited_in, clauses_from
from precedents.models import PolicyVersion


@require_POST  # It changes nothing, but a reason does not belong in a proxy's log of addresses.
def cited(request: HttpRequest, version_id: int) -> HttpResponse:
    version = get_object_or_404(PolicyVersion.objects.published(), pk=version_id)
    form = DecisionForm(request.POST)
    if "reason" in form.errors:
        text = " ".join(map(str, form.errors["reason"]))
    elif keys := cited_in(form.cleaned_data["reason"], clauses_from(version.clauses)):
        titles = " and ".join(f"“{version.title_of(key)}”" for key in keys)
        text = f"Your reason cites {titles}. If you mean another clause, choose it."
    else:
        text = "Your reason cites no one clause. You can choose it above."
    return HttpResponse(text, content_type="text/plain; charset=utf-8")
