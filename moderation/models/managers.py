from typing import TypeVar

from django.db import models

from moot.lib.writes.staging import Published

_Row = TypeVar("_Row", bound=models.Model)


class OfPublishedCases(Published[_Row]):
    by = "case"
