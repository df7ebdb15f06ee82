"""The results of a run."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from statistics import fmean

from moderation.models import Decision, Episode, Run
from precedents.models import verdict_name


@dataclass(frozen=True)
class Tally:
    correct: int
    total: int
    title: str = ""


@dataclass(frozen=True)
class Row:
    """An episode with its results, which are empty until the run shows feedback."""

    episode: Episode
    decisions: list[Decision]
    score: float | None

    @property
    def only(self) -> Decision | None:
        return self.decisions[0] if len(self.decisions) == 1 else None

    @property
    def right(self) -> int:
        return sum(bool(decision.correct) for decision in self.decisions)


@dataclass(frozen=True)
class Summary:
    rows: list[Row]
    score: float | None
    accuracy: Tally
    clauses: list[Tally]
    errors: list[tuple[str, int]]


def summarise(run: Run) -> Summary:
    episodes = list(run.episodes.select_related("revision", "policy_version").order_by("position"))
    decisions = defaultdict(list)
    if run.shows_feedback:
        finished = Decision.objects.filter(
            episode__run=run, episode__status=Episode.Status.FINISHED
        )
        for decision in finished:
            decisions[decision.episode_id].append(decision)
    rows = [
        Row(episode, decisions[episode.pk], episode.score if run.shows_feedback else None)
        for episode in episodes
    ]

    by_clause, titles = defaultdict(list), {}
    for row in rows:
        for decision in row.decisions:
            if decision.correct is not None:
                key = decision.expected_clause or verdict_name(decision.expected)
                by_clause[key].append(decision.correct)
                titles[key] = row.episode.policy_version.title_of(key)
    clauses = [Tally(sum(marks), len(marks), titles[key]) for key, marks in by_clause.items()]
    scores = [row.score for row in rows if row.score is not None]
    errors = Counter(each.error for row in rows for each in row.decisions if each.error)
    return Summary(
        rows=rows,
        score=fmean(scores) if scores else None,
        accuracy=Tally(sum(each.correct for each in clauses), sum(each.total for each in clauses)),
        clauses=sorted(clauses, key=lambda each: (each.correct / each.total, each.title)),
        errors=errors.most_common(),
    )
