"""Stores each rating as a finished episode with one decision, graded as any other is."""

from collections.abc import Hashable, Iterator
from functools import partial
from itertools import count
from typing import Any, NamedTuple
from uuid import UUID

from django.db import connection
from django.utils import timezone

from moderation import play, runs
from moderation.curation.drafts import CaseDraft
from moderation.curation.writer import CaseWriter
from moderation.importing.planning.plan import PlannedCase, PlannedRater
from moderation.importing.proposal import Rating
from moderation.importing.raters import DATED, RUN_NAME, fingerprint
from moderation.models import Case, CaseRevision, CaseSet, Decision, Episode, Run
from moot.lib.spool import batches
from moot.lib.writes.ids import Reserve
from moot.lib.writes.inserts import Write, as_json, execute_many, inserting
from players.models import Player

_EPISODES = """
    moderation_episode (id, case_id, revision_id, run_id, score, policy_version_id,
    rubric, status, step_count, started_at, ended_at)
"""
_GRADED = "position, action, clause, expected, expected_clause, correct, error, score"
_DECISIONS = f"""
    moderation_decision (id, episode_id, case_id, player_id, attempt, reason, confidence,
    model_score, details, decided_at, "group", {_GRADED}, breakdown, deciding_precedent)
"""
_RESTAMP_DECISION = """
    UPDATE moderation_decision SET decided_at = %s, "group" = %s, details = %s WHERE episode_id = %s
"""
_RESTAMP_EPISODE = "UPDATE moderation_episode SET started_at = %s, ended_at = %s WHERE id = %s"
_REASON = Rating._fields.index("reason")
_MOST_CACHED = 10_000
_SHARED_DIGITS = 24  # Of its 32, with every other episode of the import. The rest count them.


class _Grade(NamedTuple):
    score: float | None  # The episode's.
    details: dict[str, Any]
    details_json: str
    columns: tuple[Any, ...]  # The decision's, from `_GRADED` on.


class RatingWriter:
    def __init__(self, case_set: CaseSet, raters: list[PlannedRater], cases: CaseWriter) -> None:
        self._case_set, self._raters, self._cases = case_set, raters, cases
        self._grades: dict[Hashable, _Grade] = {}
        self._as_stored = connection.ops.adapt_datetimefield_value
        self._now = self._as_stored(timezone.now())
        # An episode with no copy of the labels goes by the set's, which saves one in every row.
        game, version = case_set.game, case_set.policy.current_id
        rubric = as_json({} if game.has_own_labels else game.grading(case_set))
        self._ending = (version, rubric, Episode.Status.FINISHED.value, 1)
        self._shared, self._numbers = Episode._meta.pk.get_default().hex[:_SHARED_DIGITS], count()
        self._add_players()

    @property
    def episode_range(self) -> tuple[str, str]:
        return self._shared.ljust(32, "0"), self._shared.ljust(32, "f")

    def writing(
        self, cases: list[PlannedCase], ids: list[tuple[int, int]], reserve: Reserve
    ) -> Iterator[Write]:
        """`ids` are those of each case and its revision."""
        yield from self._correcting(cases)
        reserved = iter(reserve(Decision, sum(len(case.ratings) for case in cases)))
        episodes, decisions = [], []
        graded_on, known = self._case_set.game.importing.graded_on, {}
        for case, (pk, revision) in zip(cases, ids, strict=True):
            for given in case.ratings:  # Plain ratings that are equal are one object.
                same = (id(given), graded_on(case.draft, given[1][_REASON]))
                if same not in known:
                    known[same] = self._columns(case.draft, *given, graded_on=same[1])
                of_episode, of_decision = known[same]
                episode = f"{self._shared}{next(self._numbers):08x}"
                episodes.append((episode, pk, revision, *of_episode))
                decisions.append((next(reserved), episode, pk, *of_decision))
        yield from inserting(_EPISODES, episodes)
        yield from inserting(_DECISIONS, decisions)

    def _columns(
        self, draft: CaseDraft, attempt: int, rating: tuple[Any, ...], *, graded_on: Hashable
    ) -> tuple[tuple[Any, ...], tuple[Any, ...]]:
        """Its episode's and its decision's, after those that say which case it is of."""
        index, action, reason, confidence, own, blocked, score, time, group = rating
        if not (grade := self._grades.get(same := (graded_on, action, blocked))):
            if len(self._grades) >= _MOST_CACHED:
                self._grades.clear()
            grade = self._grades[same] = self._grade(draft, action, reason, blocked)
        rater = self._raters[index]
        when, own = (self._as_stored(time), own | {DATED: True}) if time else (self._now, own)
        details = as_json(grade.details | own) if own else grade.details_json
        said = (attempt, reason, confidence, score, details, when, group)
        return (
            (rater.run_id, grade.score, *self._ending, when, when),
            (rater.player_id, *said, *grade.columns),
        )

    def _correcting(self, cases: list[PlannedCase]) -> Iterator[Write]:
        for episodes in batches(episode for case in cases for episode in case.corrected):
            yield partial(_delete, episodes)
        decisions = [
            (self._as_stored(time), group, as_json(details), episode.hex)
            for case in cases
            for episode, time, group, details in case.restamped
        ]
        if decisions:
            yield partial(execute_many, _RESTAMP_DECISION, decisions)
            yield partial(execute_many, _RESTAMP_EPISODE, [(t, t, pk) for t, _, _, pk in decisions])

    def _grade(self, draft: CaseDraft, action: str, reason: str, blocked: bool) -> _Grade:
        case_set = self._case_set
        case = Case(revision=CaseRevision(**self._cases.revision_of(draft)))
        run = Run(case_set=case_set, player=Player())
        episode = runs.new_episode(run=run, case=case, case_set=case_set)
        sent = case_set.game.answer(action, reason=reason) if action else None
        move = play.prepare(episode, sent, blocked=blocked)
        decision = move.decision
        assert decision, "A verdict ends in a decision."
        graded = [getattr(decision, name) for name in _GRADED.split(", ")]
        cited = decision.deciding_precedent
        columns = (*graded, as_json(decision.breakdown), cited and as_json(cited))
        return _Grade(move.score, decision.details, as_json(decision.details), columns)

    def _add_players(self) -> None:
        """Give each new rater a player, and one closed run."""
        case_set, now = self._case_set, timezone.now()
        new = [rater for rater in self._raters if rater.ratings and not rater.player_id]
        players = Player.objects.bulk_create(
            Player(
                kind=rater.kind,
                source=Player.Source.IMPORT,
                name=rater.name,
                identity={"imported": case_set.slug, "name": rater.name},
                fingerprint=fingerprint(case_set, rater.name),
            )
            for rater in new
        )
        shared = {"mode": Run.Mode.EXAM, "name": RUN_NAME, "started_at": now, "closed_at": now}
        made = Run.objects.bulk_create(
            Run(player=player, case_set=case_set, **shared) for player in players
        )
        for rater, run in zip(new, made, strict=True):
            rater.player_id, rater.run_id = run.player_id, run.pk


def _delete(episodes: list[UUID]) -> None:
    Episode.objects.filter(pk__in=episodes).delete()
