from django.http import HttpRequest
from django_htmx.middleware import HtmxDetails

from players.models import User


class SignedInRequest(HttpRequest):
    """The type of a request that has passed the middleware."""

    user: User
    htmx: HtmxDetails
