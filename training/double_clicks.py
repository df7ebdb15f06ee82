from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

_WINDOW = timedelta(seconds=10)


def just_made() -> Q:
    """So recently that a request for the same again is the second half of a double click."""
    return Q(created_at__gt=timezone.now() - _WINDOW)
