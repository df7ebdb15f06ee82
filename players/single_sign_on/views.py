"""Sending the browser to the provider, and taking it back.

Each attempt is kept in a signed cookie named after its state. In the session, two tabs or a double
click would overwrite each other's attempt, and every visitor would cost a row.
"""

import logging
from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.core import signing
from django.core.exceptions import ValidationError
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme

from moot.lib.pages import error_page, page_with_forms, read_only_page
from players.activity.log import record_at_most
from players.activity.models import Kind
from players.activity.receivers import FAILURES_AN_HOUR
from players.models import User
from players.people import invitations
from players.single_sign_on import services
from players.single_sign_on.claims import ProviderError, SignOnError

_ATTEMPT, _SIGNED_OUT = "moot_sso_", "moot_signed_out"
_ATTEMPT_LIFETIME = timedelta(minutes=30)
# Together, these keep the cookies within the 8 kB that nginx allows a header.
_MOST_ATTEMPTS, _LONGEST_NEXT = 5, 700
_log = logging.getLogger(__name__)


def _explains_failures(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def explained(request: HttpRequest, **arguments: Any) -> HttpResponse:
        if not settings.MOOT_OIDC:
            return error_page(request, 404, "Not found", "Single sign-on is not set up here.")
        try:
            return view(request, **arguments)
        except SignOnError as error:
            about = error.about.pk if error.about else None
            record_at_most(FAILURES_AN_HOUR, Kind.SIGN_IN_FAILED, about=about, cause=error.cause)
            if is_fault := isinstance(error, ProviderError):
                _log.warning("Single sign-on failed: %r", str(error))
            status = 502 if is_fault else 403
            response = render(
                request, "players/sign_on_failed.html", {"cause": error}, status=status
            )
            _set_cookie(response, _SIGNED_OUT, "1")  # They may need to try as someone else.
            return response

    return explained


@login_not_required
@page_with_forms
@_explains_failures
def start(request: HttpRequest) -> HttpResponse:
    """A GET signs in. A POST also accepts a one-time link, or connects the user's own account."""
    from players.single_sign_on import provider

    link, target = request.POST.get("link", "")[:100], request.GET.get("next", "")
    if len(target) > _LONGEST_NEXT or not url_has_allowed_host_and_scheme(target, None):
        target = reverse("home")
    is_post = request.method == "POST"
    if not is_post and request.user.is_authenticated:
        return HttpResponseRedirect(target)
    if is_post and not link and not request.user.is_authenticated:
        return redirect("account")  # Which has them sign in. Going on would make a second account.
    # On a shared computer, the provider may still have the last person signed in.
    begun = provider.begin(
        _return_address(request), ask_who=is_post or _SIGNED_OUT in request.COOKIES
    )
    response: HttpResponse = HttpResponseRedirect(begun["url"])
    if is_post:  # The policy's form-action also forbids a form's redirect to another site.
        response = render(request, "players/to_provider.html", {"url": begun["url"]})
        response["Refresh"] = f"0; url={begun['url']}"
    attempt = {name: begun[name] for name in ("nonce", "code_verifier")}
    attempt |= {"next": target, "link": link, "user": None if link else request.user.pk}
    earlier = [name for name in request.COOKIES if name.startswith(_ATTEMPT)]
    for name in filter(str.isidentifier, earlier[: 1 - _MOST_ATTEMPTS]):
        response.delete_cookie(name, reverse("sso-start"))
    name = _ATTEMPT + begun["state"]
    _set_cookie(response, name, signing.dumps(attempt, salt=name, compress=True), _ATTEMPT_LIFETIME)
    return response


@login_not_required
@read_only_page
@_explains_failures
def finish(request: HttpRequest, on_new_role: Callable[[User], None]) -> HttpResponse:
    from players.single_sign_on import provider

    name = _ATTEMPT + request.GET.get("state", "")
    if refusal := request.GET.get("error"):
        # Without this browser's state, the words could be any site's.
        words = request.GET.get("error_description") or refusal
        cause = f" ({words[:300]})" if name in request.COOKIES else ""
        raise SignOnError(f"The provider did not sign you in{cause}.", "provider_refused")
    if name not in request.COOKIES and request.user.is_authenticated:
        return redirect("home")  # A reload, or the Back button.
    attempt = _attempt(request, name)
    person = provider.finish(
        _return_address(request),
        code=request.GET.get("code", ""),
        nonce=attempt["nonce"],
        code_verifier=attempt["code_verifier"],
    )
    connect_to = request.user if attempt["user"] and isinstance(request.user, User) else None
    if attempt["user"] != (connect_to and connect_to.pk):
        raise SignOnError("You were signed out meanwhile. Sign in again.", "signed_out")
    terms = {"link": attempt["link"], "connect_to": connect_to, "on_new_role": on_new_role}
    try:
        user = services.admit(person=person, **terms)
    except (IntegrityError, ValidationError, invitations.InvitationUsedError):
        user = services.admit(person=person, **terms)  # Another tab got there first.
    is_first = user.last_login is None
    login(request, user, backend="players.sessions.Backend")
    request.session.set_expiry(timedelta(hours=settings.MOOT_OIDC_SESSION_HOURS))
    if connect_to:
        messages.success(request, "Your account is connected. From now on, use single sign-on.")
    elif is_first and not attempt["link"] and user.username != person.name:
        messages.info(
            request,
            f"The name {person.name} is taken, so you are {user}. If that account is yours, "
            "sign in to it and connect it in its settings, or ask an admin for a link.",
        )
    response = HttpResponseRedirect(attempt["next"])
    for used in (name, _SIGNED_OUT):
        response.delete_cookie(used, reverse("sso-start"))
    return response


class SignOutView(LogoutView):
    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        """The provider's own session goes on, so the next sign-in has it ask who is there."""
        response = super().post(request, *args, **kwargs)
        if settings.MOOT_OIDC:
            _set_cookie(response, _SIGNED_OUT, "1", timedelta(days=30))
        return response


def _attempt(request: HttpRequest, name: str) -> dict[str, Any]:
    try:
        signed = request.COOKIES.get(name, "")
        attempt: dict[str, Any] = signing.loads(signed, salt=name, max_age=_ATTEMPT_LIFETIME)
    except signing.BadSignature as error:
        raise SignOnError(
            "This sign-in took too long, or began in another browser or at another address, or "
            "cookies are blocked.",
            "unknown_attempt",
        ) from error
    return attempt


def _return_address(request: HttpRequest) -> str:
    return invitations.address_of(reverse("sso-finish"), request)


def _set_cookie(
    response: HttpResponse, name: str, value: str, age: timedelta | None = None
) -> None:
    response.set_cookie(
        name,
        value,
        max_age=age,
        path=reverse("sso-start"),
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
