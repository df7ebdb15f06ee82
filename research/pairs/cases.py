"""The posts behind a count, each with its key and both runs' answers."""

from collections.abc import Sequence

from moderation import disclosures
from moderation.models import Case, Decision
from moderation.rules.errors import ErrorKind
from moderation.threads import thread_of
from players.models import User
from research.pairs.loading import Pair, Shared
from research.pairs.results import PairedCase, RunAnswer
from research.pairs.slices import Slicing


def chosen(pair: Pair, slices: Slicing, outcome: str, index: int | None) -> list[Shared]:
    """An empty `outcome` stands for all of them. The test split has no cases to show."""
    if pair.totals_only:
        return []
    return [
        post
        for post, at in zip(pair.posts, slices.of_post, strict=True)
        if outcome in {"", post.outcome} and index in {None, at}
    ]


def shown_to(user: User, posts: Sequence[Shared]) -> list[PairedCase]:
    ids = [given.decision for post in posts for given in (post.first, post.second)]
    decisions = Decision.objects.in_bulk(ids)
    cases = Case.objects.select_related("revision").in_bulk([post.case for post in posts])
    disclosures.record(user, list(cases))
    return [
        _paired(post, cases[post.case], first, second)
        for post in posts
        # Unless a run was deleted a moment ago.
        if (first := decisions.get(post.first.decision))
        and (second := decisions.get(post.second.decision))
    ]


def _paired(post: Shared, case: Case, first: Decision, second: Decision) -> PairedCase:
    posts = case.revision.posts if case.revision else []
    if post.position >= len(posts):  # An edit has shortened the queue.
        posts = second.episode.revision.posts
    content, is_graded = posts[post.position], bool(post.key.verdict)
    return PairedCase(
        case_id=case.key,
        case=case.pk,
        position=post.position,
        in_queue=len(posts) > 1,
        outcome=post.outcome,
        text=content["text"],
        thread=thread_of(content),
        media=content["metadata"].get("media_description", ""),
        image=content.get("image"),
        sensitive=content["sensitive"],
        expected=post.key.verdict or None,
        clause=post.key.clause,
        first=_answer(first, post.outcome in {"broken", "still_right"} if is_graded else None),
        second=_answer(second, post.outcome in {"fixed", "still_right"} if is_graded else None),
    )


def _answer(decision: Decision, correct: bool | None) -> RunAnswer:
    raw = decision.details.get("raw")
    return RunAnswer(
        action=decision.action or None,
        blocked=decision.error == ErrorKind.BLOCKED,
        correct=correct,
        reason=decision.reason,
        raw=None if raw is None else str(raw),
        model_score=decision.model_score,
    )
