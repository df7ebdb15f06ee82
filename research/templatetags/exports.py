from typing import Any

from django import template

from moderation.models import CaseSet, Run
from research.exports.formats import FORMATS
from research.exports.selection import Selection

register = template.Library()


@register.simple_tag
def export_of(case_set: CaseSet, run: Run | None = None) -> dict[str, Any]:
    selection = Selection(run=run.pk) if run else Selection(set=case_set.slug)
    return {"rows": selection.decisions().count(), "formats": FORMATS}
