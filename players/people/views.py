from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView, PasswordChangeView
from django.contrib.messages.views import SuccessMessageMixin
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.views.decorators.http import require_http_methods

from moot.lib.pages import page_with_forms
from players.people import invitations, tokens
from players.people.forms import JoinForm, PasswordForm, PreferencesForm, SignInForm, TokenForm
from players.people.requests import SignedInRequest


class SignInView(LoginView):
    template_name = "players/sign_in.html"
    authentication_form = SignInForm
    redirect_authenticated_user = True

    @transaction.atomic
    def form_valid(self, form: Any) -> HttpResponse:
        """Signing in writes five times, and beside long work each would wait for its own turn."""
        return super().form_valid(form)


class PasswordView(SuccessMessageMixin, PasswordChangeView):  # type: ignore[type-arg]
    form_class = PasswordForm
    template_name = "players/password.html"
    success_url = reverse_lazy("account")
    success_message = "Your password is changed."

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if not settings.MOOT_PASSWORDS:
            raise PermissionDenied("Passwords are turned off here. Use single sign-on.")
        return super().dispatch(request, *args, **kwargs)


@login_not_required
@page_with_forms
def join(request: HttpRequest, secret: str) -> HttpResponse:
    invitation = invitations.find(secret)
    if invitation is None:
        return _link_no_longer_works(request)
    form = JoinForm(request.POST or None, invitation=invitation)
    if settings.MOOT_PASSWORDS and form.is_valid():
        try:
            name, password = form.cleaned_data["username"], form.cleaned_data["password"]
            user = invitations.accept(invitation=invitation, username=name, password=password)
        except invitations.InvitationUsedError:
            return _link_no_longer_works(request)
        except ValidationError as error:  # The name was taken while the form was being checked.
            form.add_error("username", error.messages[0])
        else:
            login(request, user, backend="players.sessions.Backend")
            return redirect("home")
    context = {"form": form, "invitation": invitation, "secret": secret}
    return render(request, "players/join.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
def account(request: SignedInRequest) -> HttpResponse:
    form = PreferencesForm(request.POST or None, user=request.user)
    if form.is_valid():
        form.save()
        messages.success(request, "Your settings are saved.")
        return redirect("account")
    return render(request, "players/account.html", {"form": form})


@page_with_forms
def manage_tokens(request: SignedInRequest, environment: str) -> HttpResponse:
    """A new token is shown in the base URL of this environment, as an example."""
    live = request.user.tokens.filter(revoked_at=None).order_by("-pk")
    if revoked := request.POST.get("revoke"):
        for token in live:
            if str(token.pk) == revoked:
                tokens.revoke(token=token)
                messages.success(request, f"The token “{token}” is revoked.")
        return redirect("tokens")
    form = TokenForm(request.POST or None)
    context: dict[str, object] = {"form": form, "tokens": live}
    if form.is_valid():
        secret = tokens.issue(user=request.user, **form.cleaned_data)
        address = invitations.address_of(f"/envs/{environment}", request)
        base_url = address.replace("://", f"://agent:{secret}@")
        context |= {"form": TokenForm(), "secret": secret, "base_url": base_url}
    return render(request, "players/tokens.html", context)


def _link_no_longer_works(request: HttpRequest) -> HttpResponse:
    message = "It has been used, replaced or has expired. Sign in, or ask an admin for a new link."
    context = {"title": "This link no longer works", "message": message}
    return render(request, "error.html", context, status=410)
