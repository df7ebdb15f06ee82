from typing import Any

from django import template

from moderation.models import CaseSet, Run
from research.exports.formats import FORMATS
from research.exports.selection import Selection

register = template.Library()
_MOST_COUNTED = 10_000  # Every tab of a set asks, however large the set is.


@register.simple_tag
def export_of(case_set: CaseSet, run: Run | None = None) -> dict[str, Any]:
    selection = Selection(run=run.pk) if run else Selection(set=case_set.slug)
    rows = selection.decisions().order_by().values("pk")[: _MOST_COUNTED + 1].count()
    return {"rows": min(rows, _MOST_COUNTED), "more": rows > _MOST_COUNTED, "formats": FORMATS}
