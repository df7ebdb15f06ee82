from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import PasswordChangeView
from django.contrib.messages.views import SuccessMessageMixin
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from players import invitations
from players.forms import JoinForm, PasswordForm, PreferencesForm
from players.requests import SignedInRequest


class PasswordView(SuccessMessageMixin, PasswordChangeView):  # type: ignore[type-arg]
    form_class = PasswordForm
    template_name = "players/password.html"
    success_url = reverse_lazy("account")
    success_message = "Your password is changed."


@login_not_required
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def join(request: HttpRequest, secret: str) -> HttpResponse:
    invitation = invitations.find(secret)
    if invitation is None:
        return _spent(request)
    form = JoinForm(request.POST or None, invitation=invitation)
    if form.is_valid():
        try:
            user = invitations.accept(
                invitation=invitation,
                username=form.cleaned_data["username"],
                password=form.cleaned_data["password"],
            )
        except invitations.InvitationUsedError:
            return _spent(request)
        except ValidationError as error:  # The name was taken while the form was being checked.
            form.add_error("username", error.messages[0])
        else:
            login(request, user, backend="django.contrib.auth.backends.ModelBackend")
            return redirect("home")
    return render(request, "players/join.html", {"form": form, "invitation": invitation})


@require_http_methods(["GET", "HEAD", "POST"])
def account(request: SignedInRequest) -> HttpResponse:
    form = PreferencesForm(request.POST or None, user=request.user)
    if form.is_valid():
        form.save()
        messages.success(request, "Your settings are saved.")
        return redirect("account")
    return render(request, "players/account.html", {"form": form})


def _spent(request: HttpRequest) -> HttpResponse:
    message = "It has been used, replaced or has expired. Sign in, or ask an admin for a new link."
    context = {"title": "This link no longer works", "message": message}
    return render(request, "error.html", context, status=410)
