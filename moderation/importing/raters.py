"""How an imported rater is recognised from one file to the next, even after being erased."""

import hashlib
import re
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache

from django.core.exceptions import ValidationError
from django.db.models import F
from django.utils.crypto import salted_hmac

from moderation.curation.faults import quoted
from moderation.models import CaseSet, Decision
from moderation.rules.taxonomy import folded
from players.models import Player

RUN_NAME = "imported"
# In the `details` of a decision whose time came from a file, and is not that of the import.
DATED = "dated"
# It leaves 1.000 and 1,000 alone, since either could mean a thousand.
_WHOLE_NUMBER = re.compile(r"([+-]?\d+)[.,]00?")
# Claude and Gemma are also people's names, so they count only with a version number.
_MODEL_NAME = re.compile(
    r"(?<![a-z])(?:(?:chat)?gpt|llama|gemini|mistral|qwen|deepseek|model|llm|bot|classifier|"
    r"(?:claude|gemma).*[0-9])s?(?![a-z])|模型|机器|機器"
)


def plain_id(cell: str) -> str:
    """A spreadsheet may have saved 1 as 1.0."""
    return whole[1] if (whole := _WHOLE_NUMBER.fullmatch(cell)) else cell


@lru_cache(4096)
def rater_key(name: str) -> str:
    return folded(plain_id(name))


def looks_like_a_model(name: str) -> bool:
    return bool(_MODEL_NAME.search(name.lower()))


def fingerprint(case_set: CaseSet, name: str) -> str:
    """It uses the set's primary key, since a slug can be changed and then used again."""
    return hashlib.sha256(f"imported/{case_set.pk}/{rater_key(name)}".encode()).hexdigest()


def keyed(value: str) -> str:
    """What is stored in place of an erased rater's fingerprint. A name can be tested against it
    only with the site's secret key, which is in no database or backup."""
    return salted_hmac("moot.erased-rater", value, algorithm="sha256").hexdigest()


def key_id() -> str:
    """Tells whether a fingerprint was keyed with the current secret key."""
    return keyed("")[:8]


class ErasedRaters:
    """Keeps their names and ratings from coming back in a later file.

    Those erased by 0.1.0, or under another secret key, are known only by their ratings.
    """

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
        """Count where a new rater's answer to a case equals that of an unrecognisable rater."""
        self._agreements.update((name, pk) for pk, stored in theirs.items() if stored == answer)

    def refuse_duplicates(self) -> None:
        firsts = Decision.objects.filter(case__case_set=self._case_set.pk or 0, attempt=1)
        totals = {pk: firsts.filter(player=pk).count() for pk in self.unrecognisable}
        for (name, pk), count in self._agreements.items():
            if count == totals[pk]:
                raise ValidationError(
                    f"{quoted(name)} has every rating of a rater who was erased from this set, so "
                    "they would count twice. Leave them out, or import into a new set."
                )
