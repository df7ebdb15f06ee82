"""Each set's tune and test split. It follows from a case's id alone, so no edit moves a case."""

import hashlib
from typing import Any

from django.db import models
from django.db.models.functions import SHA256, Left
from django.db.models.lookups import In


class Split(models.TextChoices):
    TUNE = "tune"
    TEST = "test"


def split_of(case_id: str) -> Split:
    """`case_id` is the one in the team's file, `Case.key`. Each split gets about half."""
    return Split.TUNE if _digest(case_id)[0] < 128 else Split.TEST


def cases_in(split: str, cases: "models.QuerySet[models.Model]") -> list[int]:
    """Their primary keys in a fixed, shuffled order, so that the first few are a fair sample."""
    rows = cases.values_list("key", "pk")
    return [
        pk for _, pk in sorted((_digest(key), pk) for key, pk in rows if split_of(key) == split)
    ]


def only(split: str, cases: "models.QuerySet[Any]") -> "models.QuerySet[Any]":
    """The rule of `split_of`, for a query that is to be paged. A test holds the two together."""
    digits = "01234567" if split == Split.TUNE else "89abcdef"
    return cases.filter(In(Left(_HexDigest("key"), 1), list(digits)))


class _HexDigest(SHA256):
    def as_postgresql(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        """Django's own needs the pgcrypto extension."""
        template = "encode(sha256(convert_to(%(expressions)s, 'UTF8')), 'hex')"
        return self.as_sql(compiler, connection, template=template, **extra)


def _digest(case_id: str) -> bytes:
    return hashlib.sha256(case_id.encode()).digest()
