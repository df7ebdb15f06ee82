"""Guesses what each column is for, from its name and its first cells.

Beside the post, it suggests showing players only the messages before it: only someone who knows the
data can tell that another column does not give the answer away.
"""

from collections.abc import Collection, Mapping, Sequence
from heapq import nlargest
from typing import Any

from moderation.importing.mapping import ROLES
from moderation.importing.outlining import figures
from moderation.importing.outlining.ratings import named_key, take_ratings, take_remarks
from moderation.importing.outlining.sample import ONE_LABEL, Sample, Suggestion
from moderation.importing.outlining.words import (
    ABOUT,
    CLASS,
    CONTEXT,
    ID,
    KEY,
    LABEL,
    OTHERS_ID,
    PERSON,
    REASON,
    TALLY,
    TEXT,
)

SAMPLE_ROWS = 5000
_DIFFICULTIES = {"easy", "medium", "hard"}
_SHORTEST_PROSE = 8


def suggest(
    names: Sequence[str], rows: Sequence[Sequence[str]], settled: Mapping[str, Any]
) -> list[Suggestion]:
    """`settled` has the roles that the file's shape decides, which leave the rest to be guessed."""
    columns = [Sample(name, [row[at] for row in rows]) for at, name in enumerate(names)]
    for role in settled.keys() & {*ROLES, "reasons", "confidences"}:
        named = [settled[role]] if isinstance(settled[role], str) else settled[role]
        labels = {name: label for label, name in settled[role].items()} if role == "votes" else {}
        for column in columns:
            if column.name in (labels or named):
                column.suggestion = Suggestion(role, labels.get(column.name, ""))
    if "task" not in settled:  # Moot's own export leaves nothing to guess.
        _guess(columns, settled)
    return [column.suggestion for column in columns]


def _guess(columns: list[Sample], settled: Collection[str]) -> None:
    given = [column for column in columns if column.suggestion.role]
    _context(columns)
    if "text" not in settled:
        # A file of ids and scores, for a set that is already there, has no text.
        _take(nlargest(1, [c for c in _free(columns) if not c.numbers], key=_as_text), "text")
    text = next((column for column in columns if column.suggestion.role == "text"), None)
    has_rater_ids = "rater_id" in settled or bool(text and _one_rating_a_row(text, _free(columns)))
    _id(text if has_rater_ids else None, sorted(_free(columns), key=lambda c: c.words == "key"))
    for column in _free(columns):
        if column.words.strip() in {"key", "answer key", "gold key"}:  # It is not the id.
            column.words = "answer"
    _difficulty(_free(columns))
    raters = _judgements(columns, has_rater_ids=has_rater_ids)
    take_remarks(_free(columns), raters, has_rater_ids=has_rater_ids)
    for column in columns:  # A role that is settled is not given twice.
        if column not in given and column.suggestion.role in settled:
            column.suggestion = Suggestion()


def _free(columns: list[Sample]) -> list[Sample]:
    return [column for column in columns if column.filled and not column.suggestion.role]


def _take(columns: list[Sample], role: str) -> None:
    for column in columns:
        column.suggestion = Suggestion(role)


def _is_prose(column: Sample) -> bool:
    """Whether it holds sentences, and not names, ids or a few categories."""
    sentences = [cell for cell in column.filled if " " in cell or not cell.isascii()]
    is_varied = 20 * len(set(column.filled)) > len(column.filled)
    is_long = sum(map(len, column.filled)) > _SHORTEST_PROSE * len(column.filled)
    return 2 * len(sentences) > len(column.filled) and is_varied and is_long


def _context(columns: list[Sample]) -> None:
    prose = [c for c in columns if _is_prose(c) and not c.says(ID, REASON, LABEL, KEY, CLASS)]
    earlier = [c for c in _free(prose) if c.says(CONTEXT) and not c.says(PERSON, ABOUT)]
    # A lone column named "conversation" is itself what is judged.
    if earlier and any(c not in earlier and (c in prose or c.says(TEXT)) for c in columns):
        _take([max(earlier, key=lambda column: column.length)], "context")


def _as_text(column: Sample) -> tuple[bool, float]:
    is_other = column.says(ID, REASON, LABEL, KEY, CLASS) or "url" in column.words
    variety = len(column.values) / len(column.filled)
    weight = column.length * variety**0.5 * (8 if column.says(TEXT) else 1)
    # A post may be a list of tokens, as HateXplain's post_tokens are.
    return not is_other and (not column.holds_lists or column.says(TEXT)), weight


def _one_rating_a_row(text: Sample, columns: list[Sample]) -> bool:
    """Take the rater and the rating, if each post comes again under another rater's name."""
    if len(set(text.filled)) > 0.9 * len(text.filled):
        return False
    for who in columns:
        pairs = set(zip(text.cells, who.cells, strict=True))
        if not who.says(PERSON) or len(pairs) < 0.9 * len(text.cells):
            continue
        labels = figures.label_columns(columns)
        others = [c for c in columns if c is not who and c not in labels and not c.says(KEY, ID)]
        if rating := next((c for c in others if c.has_labels and c.says(LABEL, PERSON)), None):
            _take([rating], "rating")
        elif labels:
            _take(labels, ONE_LABEL)
        else:
            continue
        _take([who], "rater_id")
        return True
    return False


def _id(repeated_text: Sample | None, columns: list[Sample]) -> None:
    def fits(column: Sample) -> bool:
        if not column.says(ID) or column.says(OTHERS_ID, KEY, PERSON):
            return False
        ids, rows = len(set(column.cells)), len(column.cells)
        if repeated_text:
            return len(set(zip(column.cells, repeated_text.cells, strict=True))) == ids < rows
        return ids == len(column.filled) == rows

    _take([column for column in columns if fits(column)][:1], "id")


def _difficulty(columns: list[Sample]) -> None:
    levels = [c for c in columns if c.values.keys() <= _DIFFICULTIES and not c.holds_lists]
    _take([column for column in levels if not column.says(LABEL, KEY)][:1], "difficulty")


def _judgements(columns: list[Sample], *, has_rater_ids: bool) -> list[Sample]:
    """Take the key, ratings, votes and scores, and return the columns of ratings."""

    def with_labels() -> list[Sample]:
        found = [c for c in _free(columns) if c.has_labels and not c.says(TALLY, ID)]
        return [c for c in found if not figures.are_fractions(c) or c.says(LABEL, KEY, PERSON)]

    if has_rater_ids:
        if key := named_key(with_labels(), has_rater_ids=True):
            _take([key], "answer")
        return []
    _take(figures.score_columns(_free(columns)), "scores")
    labels = figures.label_columns(_free(columns))
    key = named_key([c for c in with_labels() if c not in labels], has_rater_ids=False)
    votes = figures.vote_columns(_free(columns), set(key.values) if key else set())
    if labels and not key and not votes:
        _take(labels, ONE_LABEL)
        return []
    others = [column for column in with_labels() if column not in votes]
    if (
        votes and not key
    ):  # A column of codes, as Davidson's "class" is, does not name their labels.
        others = [column for column in others if not column.numbers]
    raters = take_ratings(others, key)
    # Beside people's own ratings, counts only repeat those.
    if not any(rater.suggestion.role == "raters" for rater in raters):
        for column in votes:
            column.suggestion = Suggestion("votes", figures.label_of(column.name))
    return raters
