"""Recognises an erased rater in a later file, so that their name and ratings do not come back."""

from collections import Counter
from collections.abc import Mapping

from django.core.exceptions import ValidationError
from django.db.models import F

from moderation.curation.faults import quoted
from moderation.importing.raters import fingerprint, key_id, keyed
from moderation.models import CaseSet, Decision
from players.models import Player


class ErasedRaters:
    """Those erased by 0.1.0, or under another secret key, are known only by their ratings."""

    def __init__(self, case_set: CaseSet) -> None:
        self._case_set = case_set
        players = Player.objects.filter(
            runs__case_set=case_set.pk or 0, source=Player.Source.IMPORT, name=F("pseudonym")
        )
        self._fingerprints = {player.fingerprint for player in players}
        self.unrecognisable = {p.pk for p in players if p.identity.get("key_id") != key_id()}
        self._agreements: Counter[tuple[str, int]] = Counter()

    def __contains__(self, name: str) -> bool:
        known = self._fingerprints
        return bool(known) and keyed(fingerprint(self._case_set, name)) in known

    def compare(self, name: str, answer: object, theirs: Mapping[int, object]) -> None:
        """Takes a new rater's first answer to a case, and those of the unrecognisable ones."""
        self._agreements.update((name, pk) for pk, stored in theirs.items() if stored == answer)

    def refuse_twins(self) -> None:
        firsts = Decision.objects.filter(case__case_set=self._case_set.pk or 0, attempt=1)
        totals = {pk: firsts.filter(player=pk).count() for pk in self.unrecognisable}
        for (name, pk), count in self._agreements.items():
            if count == totals[pk]:
                raise ValidationError(
                    f"{quoted(name)} has every rating of a rater who was erased from this set, so "
                    "they would count twice. Leave them out, or import into a new set."
                )
