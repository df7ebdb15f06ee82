from django.db.models import Q

from moderation.games.parts.exporting import Exporting


class TriageExporting(Exporting):
    detail_columns = answer_columns = ("category", "severity")
    filled = (Q(details__has_key="category") & ~Q(details__category=""),)
