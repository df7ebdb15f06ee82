"""A run's results by the keys as they now stand. The stored grades are never changed."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Count, QuerySet

from moderation.desk.summary import Row, Tally
from moderation.models import CaseSet, Decision, Episode
from moderation.regrading import graded
from research.evaluations.progress import decisions_of
from research.models import Evaluation


@dataclass(frozen=True)
class Breakdown:
    clauses: list[Tally]
    errors: list[tuple[str, int]]
    marked_again: int  # Decisions whose key has changed since.


def breakdown_of(evaluation: Evaluation) -> Breakdown:
    case_set = evaluation.run.case_set
    version = evaluation.policy_version or case_set.policy.current
    right, total, errors = Counter[str](), Counter[str](), Counter[str]()
    marked_again = 0
    kinds = graded(decisions_of([evaluation.pk])).values_list(
        "topic", "key_verdict", "action", "expected", "error"
    )
    for topic, key, action, expected, error, count in kinds.annotate(Count("pk")):
        for each, is_right in case_set.game.marks_by_topic(topic, action, key).items():
            total[each] += count
            right[each] += count * is_right
        marked_again += count * (key != expected)
        if kind := error if key == expected or not action else _error(case_set, action, key):
            errors[kind] += count

    def title(topic: str) -> str:
        clause = version and version.clause(topic)
        return str(clause["title"]) if clause else case_set.game.verdict_name(topic)

    clauses = [Tally(right[topic], total[topic], title(topic)) for topic in total]
    clauses.sort(key=lambda each: (each.correct / each.total, each.title))
    return Breakdown(clauses, errors.most_common(), marked_again)


def episodes_of(evaluation: Evaluation, *, only_wrong: bool) -> QuerySet[Episode]:
    episodes = evaluation.run.episodes.order_by("position")
    if only_wrong:
        wrong = graded(decisions_of([evaluation.pk])).filter(right=False)
        episodes = episodes.filter(pk__in=wrong.values("episode"))
    return episodes.prefetch_related("revision", "case__revision", "decisions")


def rows_of(episodes: Iterable[Episode]) -> list[Row]:
    """A score that was given under another key is left out."""
    rows = []
    for episode in episodes:
        decisions = sorted(episode.decisions.all(), key=lambda each: each.position)
        changed = [_mark_again(episode, each) for each in decisions]
        rows.append(Row(episode, decisions, None if any(changed) else episode.score))
    return rows


def _mark_again(episode: Episode, decision: Decision) -> bool:
    """In memory only. Returns whether its key has changed."""
    case_set, revision = episode.run.case_set, episode.case.revision
    keys = case_set.game.expected_in(revision.answer_key) if revision else []
    key, clause = keys[decision.position] if decision.position < len(keys) else ("", "")
    decision.expected_clause = clause
    if key == decision.expected:
        return False
    decision.expected, decision.score = key, None
    decision.correct = case_set.game.is_right(case_set, decision.action, key) if key else None
    if decision.action:
        decision.error = _error(case_set, decision.action, key) if key else ""
    return True


def _error(case_set: CaseSet, action: str, key: str) -> str:
    return "" if action == key else case_set.game.error_in(case_set, action, key) or ""
