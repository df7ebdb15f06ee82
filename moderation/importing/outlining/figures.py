"""Finds the columns of numbers that are judgements: one for each label, vote counts and scores.

Most numbers in a file are not, so each guess needs evidence from both the name and the cells.
"""

import re
from collections import Counter
from itertools import combinations, groupby

from moderation.importing.outlining.sample import Sample
from moderation.importing.outlining.words import (
    CONFIDENCE,
    HARM,
    ID,
    MODEL,
    PERSON,
    SCORE,
    TALLY,
)
from moderation.rules.taxonomy import folded
from players.language_models.adapters.mapping import sounds_harmless

_NO_AND_YES = [("0", "1"), ("false", "true"), ("no", "yes")]
_YES = {yes for _, yes in _NO_AND_YES}
_FEWEST_UNNAMED_LABELS, _FARTHEST_COUNT = 5, 6
_COUNT_OF = re.compile(
    r"(?:(?:n|num|count|votes?)[\W_]+)+(?:(?:of|for)[\W_]+)?(.+)|(.+?)(?:[\W_]+(?:n|count|votes?))+",
    re.IGNORECASE,
)


def label_columns(columns: list[Sample]) -> list[Sample]:
    """Neighbouring columns of yes and no that are labels, as Jigsaw's are, and not raters."""
    runs = [list(run) for spelling, run in groupby(columns, _spelling) if spelling]
    found = max(map(_labels_among, runs), key=len, default=[])
    # A post that is "neutral" or "clean" is one with no label.
    return [column for column in found if not sounds_harmless(column.words)]


def _spelling(column: Sample) -> tuple[str, ...]:
    if column.holds_lists or column.says(PERSON, MODEL, TALLY, ID):
        return ()
    return next((pair for pair in _NO_AND_YES if column.values.keys() <= set(pair)), ())


def _labels_among(run: list[Sample]) -> list[Sample]:
    rows = zip(*(column.cells for column in run), strict=True)
    ticks = [count for row in rows if (count := sum(folded(cell) in _YES for cell in row))]
    # Raters mostly tick the same posts, whereas a post has few of many labels.
    are_sparse = len(run) >= _FEWEST_UNNAMED_LABELS and 3 * sum(ticks) < len(run) * len(ticks)
    are_flags = any(column.words.startswith(("is ", "has ")) for column in run)
    if are_sparse and not are_flags:
        return run
    harms = {at: harm[0] for at, column in enumerate(run) if (harm := HARM.search(column.words))}
    times = Counter(harms.values())
    # If each harm comes twice, as in ana_spam and ben_spam, there is a column for each rater.
    if len(times) < 2 or min(times.values()) > 1:
        return []
    return run[min(harms) : max(harms) + 1]


def label_of(name: str) -> str:
    """What a column counts the votes for: "spam" for n_spam, spam_votes or spam."""
    return (named[1] or named[2]) if (named := _COUNT_OF.fullmatch(name)) else name


def vote_columns(columns: list[Sample], labels: set[str]) -> list[Sample]:
    """Counts for the key's `labels`, or else for labels of which one sounds harmless.

    The latter keeps out like_count and reply_count.
    """
    counts = [c for c in columns if c.numbers and all(n >= 0 and n % 1 == 0 for n in c.numbers)]
    if labels:
        found = [column for column in counts if folded(label_of(column.name)) in labels]
        is_counted = any(label_of(c.name) != c.name or max(c.numbers) > 1 for c in found)
        return found if len(found) > 1 and is_counted else []
    harmless = next((c for c in counts if sounds_harmless(label_of(c.name))), None)
    if not harmless or harmless.name.isdecimal():
        return []
    alike = [c for c in counts if _affix(c) == _affix(harmless) and not _is_total(c)]
    if adding_up := _adding_up(counts, counts.index(harmless)):
        return adding_up
    return alike if _affix(harmless) and len(alike) > 1 else []


def _affix(column: Sample) -> str:
    return column.name.replace(label_of(column.name), "")


def _is_total(column: Sample) -> bool:
    return bool(PERSON.search(column.words)) or label_of(column.name).lower() in {"total", "votes"}


def _adding_up(counts: list[Sample], harmless: int) -> list[Sample]:
    """The neighbours whose sum is another column, as in Davidson's file, or is always the same."""
    near = range(max(0, harmless - _FARTHEST_COUNT), min(len(counts), harmless + _FARTHEST_COUNT))
    for first, last in combinations(near, 2):
        group = counts[first : last + 1]
        if not first <= harmless <= last or any(len(c.filled) < len(c.cells) for c in group):
            continue
        if any(_affix(column) != _affix(counts[harmless]) or _is_total(column) for column in group):
            continue
        sums = list(map(sum, zip(*(column.numbers for column in group), strict=True)))
        is_total = any(c.numbers == sums for c in counts if c not in group)
        if max(sums) > 1 and (is_total or len(set(sums)) == 1):
            return group
    return []


def are_fractions(column: Sample) -> bool:
    numbers = column.numbers
    return any(number % 1 for number in numbers) and 0 <= min(numbers) <= max(numbers) <= 1


def score_columns(columns: list[Sample]) -> list[Sample]:
    found = [column for column in columns if are_fractions(column) and _is_a_score(column)]
    # A score stands for "needs action". Of Perspective's or Detoxify's, only toxicity says that.
    general = [column for column in found if not _is_one_harm(column)]
    return general if any(column.says(HARM) for column in general) else found


def _is_a_score(column: Sample) -> bool:
    if not column.says(SCORE, MODEL, HARM) or column.says(CONFIDENCE, PERSON, TALLY):
        return False
    if sounds_harmless(" ".join(MODEL.sub("", SCORE.sub("", column.words)).split())):
        return False
    # A share of raters, as in Civil Comments, is often exactly 0. A classifier's score is not.
    is_a_share = 5 * column.numbers.count(0) > len(column.numbers)
    # The score of whichever label won is never under a half.
    return min(column.numbers) < 0.5 and (not is_a_share or column.says(SCORE, MODEL))


def _is_one_harm(column: Sample) -> bool:
    harms = HARM.findall(column.words)
    return "severe" in column.words or any(not harm.startswith("tox") for harm in harms)
