"""Finds the answer key, the columns of ratings, and the remarks that go with those."""

import re

from moderation.importing.outlining.sample import Sample, Suggestion
from moderation.importing.outlining.words import (
    CLASS,
    CONFIDENCE,
    HARM,
    KEY,
    LABEL,
    MODEL,
    PERSON,
    REASON,
)

_MOST_COMPARED = 30
_GENERIC = re.compile(r"[\d.-]+|true|false|yes|no|y|n|是|否")


def named_key(columns: list[Sample], *, has_rater_ids: bool) -> Sample | None:
    """The column whose name says that it is the key."""
    keys = [c for c in columns if c.says(KEY) and not c.says(MODEL)]
    if not has_rater_ids:
        keys += [c for c in _impersonal(columns) if c.says(LABEL)]
    return next(iter(keys), None)


def take_ratings(columns: list[Sample], key: Sample | None) -> list[Sample]:
    """Take the columns of ratings, and return them. With no `key`, look for a less obvious one."""
    named = [c for c in columns if c.says(PERSON, LABEL) and not c.says(MODEL)]
    if not key and not named:
        harms = [c for c in _impersonal(columns) if c.says(HARM) and len(c.values) == 2]
        # As in spam_ana and spam_ben.
        if len(harms) > 1 and len({tuple(HARM.findall(c.words)) for c in harms}) == 1:
            named = harms
        else:
            classes = [c for c in _impersonal(columns) if c.says(CLASS)]
            key = next(iter(classes + harms), None)
    if not key and not named:
        named = _alike(columns)
        if len(repeating := [c for c in columns if len(c.values) < len(c.filled)]) == 1:
            key = (
                repeating[0] if repeating[0].name.isdecimal() and not named else None
            )  # No header.
    if key:
        key.suggestion = Suggestion("answer")
    elif not named:
        return []
    like, labels = key or named[0], set(key.values) if key else _shared_values(named)
    raters = []
    for column in columns:
        is_named = column.says(PERSON, MODEL, LABEL) or column in named
        if column is key or not column.is_mostly(labels):
            continue
        if is_named or _could_rate(column, like, labels):
            column.suggestion = Suggestion("models" if column.says(MODEL) else "raters")
            raters.append(column)
    return raters


def _impersonal(columns: list[Sample]) -> list[Sample]:
    return [c for c in columns if not c.says(MODEL, PERSON) and c.words[-1:].isalpha()]


def _could_rate(column: Sample, like: Sample, labels: set[str]) -> bool:
    """Any flag can hold 0 and 1, and any count 1 to 5. So only a name marks ratings with two such
    labels, and on a longer scale they must mostly agree."""
    if not all(map(_GENERIC.fullmatch, labels)):
        return True
    return len(labels) > 2 and column.agrees_with(like)


def _alike(columns: list[Sample]) -> list[Sample]:
    """The most columns that hold the same labels, as those named after their raters do."""
    groups = []
    for one in columns[:_MOST_COMPARED]:
        labels = set(one.values)
        alike = [c for c in columns if c.is_mostly(labels) and _could_rate(c, one, labels)]
        if len(alike) > 1 and sum(len(c.filled) for c in alike) >= 2 * len(labels) > 2:
            groups.append(alike)
    return max(groups, key=len, default=[])


def _shared_values(columns: list[Sample]) -> set[str]:
    best = max(
        columns[:_MOST_COMPARED],
        key=lambda one: sum(other.is_mostly(set(one.values)) for other in columns),
    )
    return {value for c in columns if c.is_mostly(set(best.values)) for value in c.values}


def take_remarks(columns: list[Sample], raters: list[Sample], *, has_rater_ids: bool) -> None:
    """Take the reasons, the confidences and the key's explanation."""
    taken = set()
    for column in columns:
        # HateXplain's "rationales" are lists that mark tokens.
        if not column.says(REASON, CONFIDENCE) or all(
            c == "[]" or c[:2] == "[[" for c in column.filled
        ):
            continue
        role = "reasons" if column.says(REASON) else "confidences"
        whose = next((rater.name for rater in raters if _stem(rater) == _stem(column)), "")
        if whose or (has_rater_ids and "explanation" not in column.words):
            suggestion = Suggestion(role, whose)
        elif role == "reasons" and (not _stem(column) or column.says(KEY)):
            suggestion = Suggestion("explanation")
        else:
            continue
        if suggestion not in taken:
            column.suggestion = suggestion
            taken.add(suggestion)


def _stem(column: Sample) -> str:
    """Whose column it is: "gpt4" for both gpt4_label and gpt4_reason."""
    words = column.words
    for pattern in (REASON, CONFIDENCE, LABEL):
        words = pattern.sub("", words)
    return words.replace(" ", "")
