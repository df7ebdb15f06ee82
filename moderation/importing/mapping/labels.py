"""Works out a set's labels, and reads a cell as one of them or as a verdict."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from django.core.exceptions import ValidationError

from moderation.curation.faults import quoted
from moderation.curation.labels import MOST_LABELS, check_labels
from moderation.importing.answers import Answers
from moderation.importing.faults import listed
from moderation.importing.mapping import Mapping
from moderation.importing.mapping.missing import is_na
from moderation.importing.mapping.survey import Survey
from moderation.models import CaseSet
from moderation.rules.taxonomy import Taxonomy, folded
from moot.lib.tables.table import Row

_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?")
_MOST_CACHED, _LONGEST_CACHED = 5000, 1000
OUTSIDE_THE_LABELS = "Correct it, empty the cell, or add it to the labels (--labels)."


class Reader:
    """Reads a cell as one of a few values, such as labels or clauses."""

    answers = Answers()

    def __init__(self, names: list[tuple[str, str]], advice: str) -> None:
        """`names` pairs each spelling with its value. Of two equal spellings, the later wins."""
        self.values, self._advice = list(dict.fromkeys(value for _, value in names)), advice
        self._by_name = {folded(name): value for name, value in names}
        self._names = Taxonomy(tuple(self._by_name))
        self._cache: dict[str, str] = {}
        self._read_loosely: set[str] = set()

    def __call__(self, cell: str) -> str:
        """The value that this cell names, or an empty string."""
        if (value := self._cache.get(cell)) is None:
            value = self._read(cell)
            if len(self._cache) < _MOST_CACHED and len(cell) < _LONGEST_CACHED:
                self._cache[cell] = value
        return value

    def _read(self, cell: str) -> str:
        name = self._names.read_loosely(cell)
        if name and name != folded(cell) and len(self._read_loosely) < _MOST_CACHED:
            self._read_loosely.add(cell[:_LONGEST_CACHED])
        return self._by_name.get(name, "")

    def gather(self, rows: list[Row]) -> None:
        """Where an answer is spread over several cells of a row, put it into the first of them."""

    def notes(self) -> Iterator[str]:
        if cells := listed(sorted(self._read_loosely)):
            yield (
                f"Read as labels, without their punctuation: {cells}. To keep one apart, list it "
                "with the others (--labels)."
            )

    def refusal(self, cell: str) -> str:
        joined = len(self.values) == 1 and folded(cell) in folded(self.values[0])
        advice = "On the page, give each label a line of its own." if joined else self._advice
        return f"{quoted(cell)} is not one of {listed(self.values)}. {advice}"


def find_labels(
    mapping: Mapping, case_set: CaseSet, survey: Survey, notes: list[str]
) -> tuple[Reader, dict[str, Any]]:
    """A reader of labels, and the fields of the set that hold them. Adds to `notes`.

    The labels default to the values of the key, or else to those of people's ratings, together with
    those that votes are counted for.
    """
    if not case_set.game.has_own_labels:
        return _verdicts(case_set, mapping), {}
    ordinal = case_set.ordinal or mapping.ordinal
    given = [tidied(label) for label in mapping.labels]
    if given:
        check_labels(given)
    if case_set.labels:
        labels = _extended(case_set, given, ordinal=ordinal)
    else:
        rated = Counter({value: n for value, n in survey.human_ratings.items() if not is_na(value)})
        found = rated if all(map(is_na, survey.answers)) else survey.answers
        voted = Counter(mapping.votes.keys())
        if voted and found and not given and not {*map(folded, voted)} & {*map(folded, found)}:
            raise ValidationError(
                f"--votes: {listed(voted)} is not among the file's labels, which are "
                f"{listed(found)}. Name each label as the file does, or list them all (--labels)."
            )
        labels = given or labels_among(found + voted)
        if not given and (nas := list(filter(is_na, labels))):
            notes.append(
                f"{listed(nas)} is in the key, so it was read as a label. If it means that there "
                "is no answer, list the labels without it (--labels)."
            )
    if mapping.ordinal and not case_set.ordinal and len(given) < len(labels):
        if not _are_numbers(labels):
            raise ValidationError(
                f"Only you know the order of {listed(labels)}. List them all, mildest first "
                "(--labels)."
            )
        labels = _in_order(labels)
    taxonomy = Taxonomy(tuple(labels))
    allowed = {taxonomy.read(label) or label for label in mapping.allowed}
    check_labels(labels, sorted(allowed))
    settings = {"labels": labels, "ordinal": ordinal}
    if allowed:
        settings["allowed_labels"] = [label for label in labels if label in allowed]
    if len(labels) == 1:
        notes.append(f"{quoted(labels[0])} is the only label. Add the others with --labels.")
    return Reader([(label, label) for label in labels], OUTSIDE_THE_LABELS), settings


def commonest(spellings: Counter[str]) -> str:
    """A tie goes to the spelling in lower case."""
    return max(spellings, key=lambda spelling: (spellings[spelling], spelling))


def labels_among(found: Counter[str]) -> list[str]:
    """In order, and each in its commonest spelling."""
    spellings: dict[str, Counter[str]] = {}
    for value, count in found.items():
        spellings.setdefault(folded(value), Counter())[tidied(value)] += count
    for longer in sorted(spellings, key=len, reverse=True)[: 2 * MOST_LABELS]:
        if is_loosely_written(longer, spellings):
            del spellings[longer]
    if not spellings:
        raise ValidationError(
            "There is no answer or human rating to take the labels from. Name its column, or list "
            "them (--labels)."
        )
    if len(spellings) > MOST_LABELS:
        raise ValidationError(
            f"The answers or ratings have over {MOST_LABELS} different values, such as "
            f"{listed(list(found)[:3])}, which is too many for labels. Is it the right column?"
        )
    return _in_order([commonest(each) for each in spellings.values()])


def is_loosely_written(value: str, among: Iterable[str]) -> bool:
    """As "fine." is beside "fine"."""
    within = tuple(other for other in among if other and other != value and other in value)
    return bool(Taxonomy(within).read_loosely(value))


def _extended(case_set: CaseSet, given: list[str], *, ordinal: bool) -> list[str]:
    known: list[str] = case_set.labels
    given = [case_set.game.taxonomy(case_set).read(label) or label for label in given]
    added = [label for label in given if label not in known]
    if not ordinal or not given:
        return known + added
    repeated = [label for label in given if label in known]
    if not case_set.ordinal:
        return given + [label for label in known if label not in given]
    if repeated == known:
        return given
    if not added and repeated == [label for label in known if label in given]:
        return known
    raise ValidationError(
        f"The labels of {case_set.slug} are in the order {listed(known)}. To add one, list them "
        "all in that order, with the new one in its place (--labels)."
    )


def _verdicts(case_set: CaseSet, mapping: Mapping) -> Reader:
    game = case_set.game
    values = game.verdicts(case_set) if mapping.precedents else game.importing.verdicts(case_set)
    own = {folded(name): value for value in values for name in (value, game.verdict_name(value))}
    mapped: dict[str, str] = {}
    for value, name in mapping.map.items():
        if not (verdict := own.get(folded(name))):
            raise ValidationError(f"--map: {quoted(name)} is not one of {', '.join(values)}.")
        if mapped.setdefault(folded(value), verdict) != verdict:
            raise ValidationError(f"--map: {quoted(value)} is given two verdicts.")
    return Reader([*own.items(), *mapped.items()], "Say which it stands for (--map VALUE=VERDICT).")


def tidied(label: str) -> str:
    return folded(label) if _are_numbers([label.strip()]) else " ".join(label.split())


def _are_numbers(labels: Iterable[str]) -> bool:
    return all(map(_NUMBER.fullmatch, labels))


def _in_order(labels: list[str]) -> list[str]:
    if _are_numbers(labels):
        return sorted(labels, key=lambda label: (float(label.replace(",", ".")), label))
    return sorted(labels, key=folded)
