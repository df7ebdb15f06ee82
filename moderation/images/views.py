from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from moderation.images import storage
from moderation.models import Image
from players.models import User


@login_not_required  # A stranger gets the same 404 as anyone else without the right.
@require_safe
def image(request: HttpRequest, digest: str) -> HttpResponse:
    user, signature = request.user, request.GET.get("pass", "")
    if not (isinstance(user, User) and storage.may_see(user, digest, signature)):
        raise Http404
    found = get_object_or_404(Image, pk=digest)
    headers = {
        "Cache-Control": "private, max-age=3600",
        "Cross-Origin-Resource-Policy": "same-origin",
    }
    return HttpResponse(bytes(found.content), found.content_type, headers=headers)
