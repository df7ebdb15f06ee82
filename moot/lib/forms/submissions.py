"""Makes every submitted form count once, whichever process its repeats reach.

Django masks the CSRF token afresh for each page that it renders. So two requests with the same
token, address and fields are one form sent twice, and no page has to opt in. The first inserts a
row and runs the view. A repeat waits for it and gets a copy of its response, cookies included,
because after a double click the browser reads only the second.
"""

import hashlib
import json
import time
from base64 import urlsafe_b64encode
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import Any, TypeVar

from cryptography.fernet import Fernet
from django.conf import settings
from django.contrib import messages
from django.db import DatabaseError, IntegrityError, transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.http.response import HttpResponseBase
from django.utils import timezone
from django.utils.crypto import salted_hmac

from moot.lib.models import Submission
from moot.lib.pages import error_page

_View = TypeVar("_View", bound=Callable[..., Any])
_LONGEST_WAIT = timedelta(seconds=60)
_COPY_LIFETIME = timedelta(seconds=60)
_POLL_SECONDS = 0.05
_SALT = "moot.lib.submissions"  # Stored keys depend on it.
_TOKEN = "csrfmiddlewaretoken"
_ALREADY_SENT = "This form had already been sent, so nothing was done again."
_UNANSWERED = (
    "This form was already sent, and that request was interrupted or is still running. "
    "Open its page again to see whether it took effect."
)


def handles_repeats(view: _View) -> _View:
    """Exempts a view that refuses repeats itself, and that must be spared two more writes."""
    view.handles_repeats = True  # type: ignore[attr-defined]
    return view


class SubmitOnceMiddleware:
    """Goes above the session's middleware, since a copy must hold the cookies that it sets."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: Any) -> HttpResponseBase:
        request.submitted_form = None
        response = self.get_response(request)
        form: _Form | None = request.submitted_form
        return form.finish(response) if form else response

    def process_view(self, request: Any, view: Any, *arguments: Any) -> HttpResponse | None:
        is_exempt = getattr(view, "csrf_exempt", False) or getattr(view, "handles_repeats", False)
        if request.method != "POST" or is_exempt or _TOKEN not in request.POST:
            return None
        # A form that is redirected to sign-in does not count as sent. It may still repeat
        # one that ended the session, such as a change of password.
        reaches_view = not getattr(view, "login_required", True) or request.user.is_authenticated
        request.submitted_form = form = _Form(request)
        return form.begin(may_claim=reaches_view)


class _Form:
    def __init__(self, request: HttpRequest) -> None:
        self._request = request
        self._session = request.COOKIES.get(settings.SESSION_COOKIE_NAME, "")
        digest = salted_hmac(_SALT, _contents(request), algorithm="sha512").digest()
        # A response can hold a new token or session. The half that encrypts it is never stored.
        self._key, self._cipher = digest[:32].hex(), Fernet(urlsafe_b64encode(digest[32:]))
        self._row = Submission.objects.filter(key=self._key)
        self._is_first = False
        self._copy: HttpResponse | None = None

    def begin(self, *, may_claim: bool) -> HttpResponse | None:
        """The answer to a repeat, or None if the request is to go on."""
        while True:
            if not (first := self._row.first()):
                self._is_first = may_claim and self._claim()
                if self._is_first or not may_claim:
                    return None
            elif first.location:
                self._copy = self._copy_of(first)
                if not self._copy:
                    messages.info(self._request, _ALREADY_SENT)
                return HttpResponseRedirect(first.location)
            elif timezone.now() - first.updated_at > _LONGEST_WAIT:
                return error_page(self._request, 409, "Already sent", _UNANSWERED)
            else:
                time.sleep(_POLL_SECONDS)

    def finish(self, response: HttpResponseBase) -> HttpResponseBase:
        if not self._is_first:
            return self._copy or response
        self._tell_drafts(response)
        # The view's work is done by now, and its sender must hear so even if this fails.
        with suppress(DatabaseError):
            if isinstance(response, HttpResponse) and response.status_code < 400:
                self._row.update(
                    updated_at=timezone.now(),
                    location=response.get("Location") or self._request.get_full_path(),
                    response=self._cipher.encrypt(self._serialise(response)),
                )
            else:  # A failure may be tried again, and a download fetched again.
                self._row.delete()
        return response

    def _claim(self) -> bool:
        try:
            with transaction.atomic():
                Submission.objects.create(key=self._key, updated_at=timezone.now())
                _forget_old()
        except IntegrityError:
            return False
        return True

    def _serialise(self, response: HttpResponse) -> bytes:
        new_session = response.cookies.get(settings.SESSION_COOKIE_NAME)
        head = {
            "sessions": [self._session, new_session.value if new_session else self._session],
            "status": response.status_code,
            "headers": dict(response.headers),
            "cookies": [cookie.OutputString() for cookie in response.cookies.values()],
        }
        return json.dumps(head).encode() + b"\n" + response.content

    def _copy_of(self, first: Submission) -> HttpResponse | None:
        """Only for a short time, and only for the session that sent the first, or that it began."""
        if not first.response or timezone.now() - first.updated_at > _COPY_LIFETIME:
            return None
        line, _, content = self._cipher.decrypt(bytes(first.response)).partition(b"\n")
        head = json.loads(line)
        if self._session not in head["sessions"]:
            return None
        is_redirect = "Location" in head["headers"]
        copy = HttpResponseRedirect(first.location) if is_redirect else HttpResponse(content)
        copy.status_code = head["status"]
        for name, value in head["headers"].items():
            copy[name] = value
        for cookie in head["cookies"]:
            copy.cookies.load(cookie)
        return copy

    def _tell_drafts(self, response: HttpResponseBase) -> None:
        """static/js/drafts.js learns from this what became of the form, on the next page."""
        form = self._request.POST[_TOKEN][:8]
        if form.isascii() and form.isalnum():
            response.set_cookie(
                "moot_sent",
                f"{form}-{response.status_code}",
                max_age=_COPY_LIFETIME,
                secure=settings.SESSION_COOKIE_SECURE,
                samesite="Lax",
            )


def _forget_old() -> None:
    """A row lasts as long as a session can, so a page that is reloaded days later is known."""
    now = timezone.now()
    expired = now - timedelta(seconds=settings.SESSION_COOKIE_AGE)
    Submission.objects.filter(updated_at__lt=expired).delete()
    copies = Submission.objects.filter(response__isnull=False)
    copies.filter(updated_at__lt=now - _COPY_LIFETIME).update(response=None)


def _contents(request: HttpRequest) -> str:
    files = []
    for field in request.FILES:
        for file in request.FILES.getlist(field):
            files.append([field, file.name, hashlib.file_digest(file, "sha256").hexdigest()])
            file.seek(0)
    return json.dumps([request.get_full_path(), sorted(request.POST.lists()), files])
