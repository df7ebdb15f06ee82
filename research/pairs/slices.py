"""The shared posts, sorted by clause, by answer or by an imported column."""

from collections import Counter
from typing import NamedTuple, get_args

from django.core.exceptions import ValidationError
from django.db.models import TextField
from django.db.models.functions import Cast
from pydantic_core import from_json

from research.comparison.figures.columns import Columns, sliced
from research.pairs.loading import Pair
from research.pairs.results import Outcome, RunSlice

_CASES_SAMPLED = 200


class Slicing(NamedTuple):
    by: str
    values: list[str]
    of_post: list[int]  # An index into `values`, for each of the pair's posts.


def columns_of(pair: Pair) -> list[str]:
    """Those to offer. A file's columns are on nearly all of its cases, so a sample finds them."""
    sample = pair.posts[:: len(pair.posts) // _CASES_SAMPLED + 1]
    cases = pair.case_set.cases.filter(pk__in=[post.case for post in sample])
    imported = sorted(set().union(*cases.values_list("metadata", flat=True)))
    return list(dict.fromkeys(["clause", "answer", "difficulty", *imported]))


def slicing(pair: Pair, by: str = "") -> Slicing:
    by = by or ("clause" if any(post.key.clause for post in pair.posts) else "answer")
    if not pair.posts:
        return Slicing(by, [], [])
    columns = Columns()
    columns.add([{by: value} for value in _values(pair, by)])
    column, of_post = sliced(by, *columns.finish()[by], in_ranges=by not in {"clause", "answer"})
    return Slicing(by, column.values, of_post.tolist())


def counted_by(pair: Pair, slices: Slicing) -> list[RunSlice]:
    found = Counter(zip(slices.of_post, (post.outcome for post in pair.posts), strict=True))
    outcomes = get_args(Outcome)
    return [
        RunSlice(index=at, value=value, **{each: found[at, each] for each in outcomes})
        for at, value in enumerate(slices.values)
    ]


def _values(pair: Pair, by: str) -> list[object]:
    case_set, posts = pair.case_set, pair.posts
    if by == "clause":
        titles = dict(case_set.policy.clauses.values_list("key", "title"))
        return [titles.get(post.key.clause, post.key.clause) for post in posts]
    if by == "answer":
        name_of = case_set.game.verdict_name
        return [name_of(post.key.verdict) for post in posts]
    if by == "difficulty":
        by_case = dict(case_set.cases.values_list("pk", "difficulty"))
    else:
        rows = case_set.cases.values_list("pk", Cast("metadata", TextField())).iterator(2000)
        by_case = {pk: values[by] for pk, text in rows if by in (values := from_json(text))}
    if not by_case:
        offered = ", ".join(columns_of(pair))
        raise ValidationError(f"There is no column {by!r}. Choose from: {offered}.")
    return [by_case.get(post.case, "") for post in posts]
