"""Reads the column that names each rater's team or vendor."""

from collections import Counter, defaultdict

from django.core.exceptions import ValidationError

from moderation.importing.mapping.missing import is_na
from moderation.importing.raters import plain_id
from moderation.models import CaseSet, Decision
from moot.lib.tables.table import fold

_MOST = 10_000


class RaterGroups:
    """Call `see` on every cell, and `settle`, before looking a cell up in `names`."""

    def __init__(self) -> None:
        self._cells: Counter[str] = Counter()
        self.names: dict[str, str] = {}

    def see(self, cells: list[str]) -> None:
        # NA is also North America.
        self._cells.update(cell for cell in cells if cell == "NA" or (cell and not is_na(cell)))
        if len(self._cells) > _MOST:
            raise ValidationError(
                f"The file names more than {_MOST:,} groups. Is it the right column (--group)?"
            )

    def settle(self, case_set: CaseSet) -> None:
        """Spellings that differ by case or spaces become the set's own, or else the commonest."""
        if not self._cells:
            return
        spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for cell, count in self._cells.items():
            spellings[fold(plain_id(cell))][" ".join(plain_id(cell).split())] += count
        chosen = {key: each.most_common(1)[0][0] for key, each in spellings.items()}
        stored = Decision.objects.filter(case__case_set=case_set.pk or 0).exclude(group="")
        chosen |= {fold(name): name for name in stored.values_list("group", flat=True).distinct()}
        self.names = {cell: chosen[fold(plain_id(cell))] for cell in self._cells}
