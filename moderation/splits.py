"""Each set's tune and test split. It follows from a case's id alone, so no edit moves a case."""

import hashlib

from django.db import models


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


def _digest(case_id: str) -> bytes:
    return hashlib.sha256(case_id.encode()).digest()
