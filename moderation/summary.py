"""The results of a run."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from statistics import fmean

from moderation.models import Decision, Episode, Run


@dataclass(frozen=True)
class Tally:
    correct: int
    total: int
    title: str = ""


@dataclass(frozen=True)
class Summary:
    # Each episode with its decision, which is None until the run shows feedback.
    rows: list[tuple[Episode, Decision | None]]
    score: float | None
    accuracy: Tally
    clauses: list[Tally]
    errors: list[tuple[str, int]]


def summarise(run: Run) -> Summary:
    episodes = run.episodes.select_related("revision", "policy_version").order_by("position")
    visible = Decision.objects.filter(episode__run=run) if run.shows_feedback else []
    decisions = {decision.episode_id: decision for decision in visible}
    rows = [(episode, decisions.get(episode.pk)) for episode in episodes]

    by_clause, titles = defaultdict(list), {}
    for episode, decision in rows:
        if decision and decision.correct is not None:
            by_clause[decision.expected_clause].append(decision.correct)
            titles[decision.expected_clause] = episode.policy_version.title_of(
                decision.expected_clause
            )
    clauses = [Tally(sum(marks), len(marks), titles[key]) for key, marks in by_clause.items()]
    scores = [each.score for each in decisions.values() if each.score is not None]
    return Summary(
        rows=rows,
        score=fmean(scores) if scores else None,
        accuracy=Tally(sum(each.correct for each in clauses), sum(each.total for each in clauses)),
        clauses=sorted(clauses, key=lambda each: (each.correct / each.total, each.title)),
        errors=Counter(each.error for each in decisions.values() if each.error).most_common(),
    )
