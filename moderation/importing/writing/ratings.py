"""Stores each rating as a finished episode with one decision, graded as any other is."""

from typing import Any

from django.utils import timezone

from moderation import play, runs
from moderation.curation.drafts import CaseDraft
from moderation.curation.writer import CaseWriter
from moderation.importing.planning.erased_raters import fingerprint
from moderation.importing.planning.plan import Plan, PlannedCase
from moderation.importing.planning.ratings import RUN_NAME
from moderation.importing.writing import bulk
from moderation.models import Case, CaseRevision, CaseSet, Decision, Episode, Run
from moderation.rules.review import ErrorKind
from moot.lib.spool import batches
from players.models import Player

_ACTION_FIELDS = {"label": "label", "review": "action_type", "triage": "decision"}
_EPISODE = ("id", "run", "case", "revision", "score", "policy_version", "rubric", "status")
_EPISODE_END = ("step_count", "started_at", "ended_at")
_RATING = ("episode", "player", "case", "attempt", "reason", "confidence", "details", "decided_at")
_GRADE = (
    "position",
    "action",
    "clause",
    "expected",
    "expected_clause",
    "correct",
    "error",
    "score",
)
_GRADE_JSON = ("breakdown", "deciding_precedent")
_MOST_HELD = 10_000

# The episode's score, the decision's details as they are and as JSON, and its graded columns.
_Grade = tuple[float | None, dict[str, Any], str, tuple[Any, ...]]


class RatingWriter:
    def __init__(self, plan: Plan, cases: CaseWriter, now: Any) -> None:
        self._case_set, self._cases, self._now = plan.case_set, cases, now
        self._raters = plan.raters
        self._grades: dict[tuple[Any, ...], _Grade] = {}
        # A label set's episodes go by the set's own labels, which saves a copy in every row.
        is_label = self._case_set.task == CaseSet.Task.LABEL
        rubric = bulk.as_json({} if is_label else self._case_set.grading())
        version = self._case_set.policy.current_id
        self._ending = (version, rubric, Episode.Status.FINISHED.value, 1, now, now)
        self._enrol()

    def write(self, cases: list[PlannedCase], ids: list[tuple[int, int]]) -> None:
        self._drop_corrected(cases)
        episodes, decisions = [], []
        reads_reason = self._case_set.task == CaseSet.Task.REVIEW
        for case, (pk, revision) in zip(cases, ids, strict=True):
            draft = case.draft
            category = key.category if (key := draft.posts[0].answer_key) else ""
            answer = (draft.answer, draft.clause, category, draft.deciding_precedent)
            for episode, attempt, (index, action, reason, confidence, own, blocked) in case.ratings:
                question = (answer, action, reason if reads_reason else "", blocked)
                if not (grade := self._grades.get(question)):
                    if len(self._grades) >= _MOST_HELD:
                        self._grades.clear()
                    grade = self._grades[question] = self._grade(draft, action, reason, blocked)
                score, details, plain, graded = grade
                rater = self._raters[index]
                episodes.append((episode, rater.run_id, pk, revision, score, *self._ending))
                said = (reason, confidence, bulk.as_json(details | own) if own else plain)
                decisions.append((episode, rater.player_id, pk, attempt, *said, self._now, *graded))
        bulk.insert(Episode, (*_EPISODE, *_EPISODE_END), episodes)
        bulk.insert(Decision, (*_RATING, *_GRADE, *_GRADE_JSON), decisions)

    def _drop_corrected(self, cases: list[PlannedCase]) -> None:
        pairs = {(c.before.pk, player) for c in cases if c.before for player in c.corrected}
        if pairs:
            stored = Decision.objects.filter(case__in={case for case, _ in pairs})
            rows = stored.values_list("episode", "case", "player")
            wrong = (episode for episode, case, player in rows if (case, player) in pairs)
            for episodes in batches(wrong):
                Episode.objects.filter(pk__in=episodes).delete()

    def _grade(self, draft: CaseDraft, action: str, reason: str, blocked: bool) -> _Grade:
        case_set = self._case_set
        case = Case(revision=CaseRevision(**self._cases.revision_of(draft)))
        episode = runs.new_episode(run=Run(case_set=case_set), case=case, case_set=case_set)
        fields = {_ACTION_FIELDS[case_set.task]: action, "reason": reason}
        sent = play.GAMES[case_set.task].action.model_validate(fields) if action else None
        move = play.prepare(episode, sent)
        decision = move.decision
        assert decision, "A verdict ends in a decision."
        if blocked:
            decision.error = ErrorKind.BLOCKED.value
        graded = [getattr(decision, name) for name in _GRADE]
        cited = decision.deciding_precedent
        graded += [bulk.as_json(decision.breakdown), cited and bulk.as_json(cited)]
        return move.score, decision.details, bulk.as_json(decision.details), tuple(graded)

    def _enrol(self) -> None:
        """Give each new rater a player, and one closed run."""
        case_set, now = self._case_set, timezone.now()
        new = [rater for rater in self._raters if rater.summary.ratings and not rater.player_id]
        players = Player.objects.bulk_create(
            Player(
                kind=rater.summary.kind,
                source=Player.Source.IMPORT,
                name=rater.summary.name,
                identity={"imported": case_set.slug, "name": rater.summary.name},
                fingerprint=fingerprint(case_set, rater.summary.name),
            )
            for rater in new
        )
        shared = {"mode": Run.Mode.EXAM, "name": RUN_NAME, "started_at": now, "closed_at": now}
        made = Run.objects.bulk_create(
            Run(player=player, case_set=case_set, **shared) for player in players
        )
        for rater, run in zip(new, made, strict=True):
            rater.player_id, rater.run_id = run.player_id, run.pk
