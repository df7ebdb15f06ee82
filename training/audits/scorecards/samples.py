"""What `research` is told of audits, so that a model can play just their cases."""

from typing import Any

from django.db.models import QuerySet

from moderation.models import CaseSet


def samples_of(case_set: CaseSet) -> dict[str, QuerySet[Any]]:
    return {audit.name: audit.draws.values("case") for audit in case_set.audits.order_by("-pk")}
