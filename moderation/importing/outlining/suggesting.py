"""Guesses what each column is for, from its name and its first cells.

Beside the post, it suggests showing players only the messages before it: only someone who knows the
data can tell that another column does not give the answer away.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from heapq import nlargest
from typing import Any

from moderation.importing.mapping import MAY_REPEAT, ROLES
from moderation.importing.outlining import decisions, figures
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
from moderation.importing.remembering import REMARKS
from moot.lib.tables.table import fold

SAMPLE_ROWS = 5000
_DIFFICULTIES = {"easy", "medium", "hard"}
_SHORTEST_PROSE = 8


def suggest(
    names: Sequence[str],
    rows: Sequence[Sequence[str]],
    settled: Mapping[str, Any],
    guess: bool = True,
) -> list[Suggestion]:
    """`settled` has the roles that the file's shape decides, which leave the rest to be guessed."""
    columns = [Sample(name, [row[at] for row in rows]) for at, name in enumerate(names)]
    known = {fold(name): suggestion for name, suggestion in _settled(settled)}
    for column in columns:
        column.suggestion = known.get(fold(column.name), column.suggestion)
    if guess:
        _guess(columns, settled)
    return [column.suggestion for column in columns]


def _settled(fields: Mapping[str, Any]) -> Iterator[tuple[str, Suggestion]]:
    for role in (role for role in (*ROLES, *REMARKS) if role in fields):
        value = fields[role]
        for entry in [value] if isinstance(value, str) else value:
            if role == "votes":
                yield value[entry], Suggestion(role, entry)
            elif role in REMARKS:
                whose, _, name = entry.rpartition("=")
                yield name, Suggestion(role, whose)
            elif role == "scores":
                yield entry, Suggestion(role, fields.get("map", {}).get(entry, ""))
            else:
                is_one_label = role in MAY_REPEAT and isinstance(value, list) and len(value) > 1
                yield entry, Suggestion(ONE_LABEL if is_one_label else role)


def _guess(columns: list[Sample], settled: Collection[str]) -> None:
    given = [column for column in columns if column.suggestion.role]
    when = decisions.time_column(_free(columns))
    _take([when] if when else [], "decided_at")
    _context(columns)
    if "text" not in settled:
        # A file of ids and scores, for a set that is already there, has no text.
        _take(nlargest(1, [c for c in _free(columns) if not c.numbers], key=_as_text), "text")
    text = next((column for column in columns if column.suggestion.role == "text"), None)
    group = decisions.group_column(_free(columns))
    others = [column for column in _free(columns) if column is not group]
    repeats = "rater_id" in settled or bool(text and _one_rating_a_row(text, others))
    is_log = not repeats and bool(when or group) and decisions.take_log(others)
    has_rater_ids = repeats or is_log
    free = sorted(_free(columns), key=lambda c: c.words == "key")
    _id(text if has_rater_ids else None, free, repeats=repeats)
    for column in _free(columns):
        if column.words.strip() in {"key", "answer key", "gold key"}:  # It is not the id.
            column.words = "answer"
    _difficulty(_free(columns))
    raters = _judgements(columns, has_rater_ids=has_rater_ids)
    take_remarks(_free(columns), raters, has_rater_ids=has_rater_ids)
    if not has_rater_ids and not any(rater.suggestion.role == "raters" for rater in raters):
        _take([when] if when else [], "")
    elif group and (has_rater_ids or when) and not group.suggestion.role:
        _take([group], "group")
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


def _id(text: Sample | None, columns: list[Sample], *, repeats: bool) -> None:
    def fits(column: Sample) -> bool:
        if not column.says(ID) or column.says(OTHERS_ID, KEY, PERSON):
            return False
        ids, rows = len(set(column.cells)), len(column.cells)
        if text and ids == len(set(zip(column.cells, text.cells, strict=True))):
            return ids < rows if repeats else len(column.filled) == rows
        if text and repeats:
            return False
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
