"""Posts with their answers side by side."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from moderation import disclosures
from moderation.models import Case, CaseSet, Decision
from moderation.threads import thread_of
from players.models import User
from research.comparison.figures.marking import Marked
from research.comparison.results import Answer, Example
from research.stats.ratings import Array

_MOST_ANSWERS = 12


def splitting(marked: Marked) -> Array:
    """The posts where a model disagrees with most of the people."""
    return largest_majority_first(marked, np.unique(marked.table.post[marked.contenders_split]))


def largest_majority_first(marked: Marked, posts: Array) -> Array:
    return clearest_first(marked, posts, marked.people.votes(posts, marked.people.majority[posts]))


def disputed(marked: Marked) -> Array:
    posts = np.flatnonzero(marked.against_key)
    return clearest_first(marked, posts, marked.against_key[posts])


def examples(marked: Marked, posts: Array, *, first: Sequence[int] = ()) -> list[Example]:
    """Where a post has too many answers to show, those of the `first` players are kept."""
    table = marked.table
    rank = np.full(len(marked.players), 2)
    rank[[each.baseline for each in marked.players]] = 3
    rank[marked.contenders], rank[list(first)] = 1, 0
    on_these = np.flatnonzero(np.isin(table.post, posts))
    on_these = on_these[np.lexsort([~marked.human[on_these], rank[table.player[on_these]]])]
    rows = {post: on_these[table.post[on_these] == post] for post in posts.tolist()}
    ids = [int(table.decision_id[row]) for each in rows.values() for row in each[:_MOST_ANSWERS]]
    decisions = Decision.objects.only("reason", "details", "episode").in_bulk(ids)
    cases = Case.objects.select_related("revision").in_bulk(table.case_id[posts].tolist())
    found = []
    for post, every in rows.items():
        case, position = cases.get(int(table.case_id[post])), int(table.position[post])
        if not case or not case.revision:  # An unplayed case was deleted after this was stored.
            continue
        answers = [
            _answer(marked, row, decision)
            for row in every[:_MOST_ANSWERS]
            if (decision := decisions.get(int(table.decision_id[row])))  # Unless it was deleted.
        ]
        content = _post(case, position)
        keys = marked.case_set.game.expected_in(case.revision.answer_key)
        key = marked.post_key[post]
        found.append(
            Example(
                case_id=case.key,
                position=position,
                in_queue=len(case.revision.posts) > 1 or position > 0,
                text=content["text"],
                thread=thread_of(content),
                media=content["metadata"].get("media_description", ""),
                sensitive=content["sensitive"],
                expected=table.legend.labels[key] if key >= 0 else None,
                clause=keys[position].clause if position < len(keys) else "",
                answers=sorted(answers, key=lambda each: each.kind != "human"),
                votes=_votes(marked, post),
                answers_left_out=len(every) - len(answers),
            )
        )
    return found


def record_shown(user: User, case_set: CaseSet, shown: Sequence[Example]) -> None:
    """An example shows its key, so this user's next answer to it is not a first attempt."""
    keys = [each.case_id for each in shown]
    disclosures.record(user, case_set.cases.filter(key__in=keys).values("pk"))


def clearest_first(marked: Marked, posts: Array, votes: Array) -> Array:
    return posts[np.lexsort([-votes, -votes / marked.people_by_post[posts]])]


def _votes(marked: Marked, post: int) -> dict[str, int]:
    """The most first."""
    table, rows = marked.table, np.flatnonzero(marked.table.vote_post == post)
    rows = rows[np.lexsort([table.vote_label[rows], -table.vote_count[rows]])]
    return {table.legend.labels[table.vote_label[at]]: int(table.vote_count[at]) for at in rows}


def _post(case: Case, position: int) -> Any:
    """From an earlier revision if an edit has shortened the queue."""
    if case.revision and position < len(case.revision.posts):
        return case.revision.posts[position]
    earlier = case.revisions.order_by("-number").values_list("posts", flat=True)
    return next(posts[position] for posts in earlier if position < len(posts))


def _answer(marked: Marked, row: int, decision: Decision) -> Answer:
    player, label = marked.players[marked.table.player[row]], marked.table.label[row]
    raw = decision.details.get("raw")
    return Answer(
        player=player.id,
        title=player.title,
        kind=player.kind,
        action=marked.table.legend.labels[label] if label >= 0 else None,
        blocked=bool(marked.table.blocked[row]),
        raw=None if raw is None else str(raw),
        correct=bool(marked.right[row]) if marked.graded[row] else None,
        confidence=None if np.isnan(sure := marked.table.confidence[row]) else float(sure),
        score=None if np.isnan(score := marked.table.score[row]) else float(score),
        reason=decision.reason,
    )
