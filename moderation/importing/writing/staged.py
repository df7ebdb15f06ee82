"""Stores a plan in many short turns, so that other writers can go on using SQLite.

The first turn makes the set, its policy and its raters, if they are new. Those after it add cases
and ratings. All of that is hidden until the last turn, which also changes whatever was stored.
"""

import time
import uuid
from collections.abc import Iterator
from itertools import islice
from typing import Any

from django.db import IntegrityError
from django.db.models import F

from moderation.curation import services as curation
from moderation.curation.writer import CaseWriter, Write
from moderation.importing.planning.plan import Plan, PlannedCase
from moderation.importing.progress import OnProgress, tracked
from moderation.importing.proposal import Target
from moderation.importing.writing import parts
from moderation.importing.writing.ratings import RatingWriter
from moderation.models import Case, CaseRevision, CaseSet, Decision, Episode, Rubric, Run
from moot.lib.spool import Batches, batches
from moot.lib.writes import staging
from moot.lib.writes.turns import TURN_SECONDS, Turns
from players.models import Player
from precedents.models import Clause, Policy, PolicyVersion

# Working rows out takes under half as long as storing them, and is done between two turns.
_PREPARING_SECONDS = TURN_SECONDS / 3


def can_be_staged(plan: Plan) -> bool:
    """Not if its new rows depend on a change to stored ones, or on rows that cannot be hidden."""
    changes_policy = plan.new_policy and plan.case_set.policy_id
    has_images = any(True for _ in plan.images)
    return not (changes_policy or plan.precedents.count or plan.answers.new_labels or has_images)


class StagedImport:
    def __init__(self, plan: Plan, on_progress: OnProgress) -> None:
        self._plan, self._case_set, self._on_progress = plan, plan.case_set, on_progress
        self._changes = Batches[PlannedCase]()  # To stored rows.

    def write(self) -> bool:
        turns = Turns()
        with turns.take():
            if not parts.lock_if_unchanged(self._plan):
                return False
            self._begin()
            basis = self._basis()
        try:
            for writes in self._prepared():
                turns.each(writes, lambda write: write())
        except IntegrityError:
            if self._is_untouched():
                raise
            return False  # A curator has taken a new case's id, or deleted a case that is rated.
        with turns.take():
            relabels = self._case_set.labels != self._plan.target.case_set.labels
            is_strict = self._changes.count or relabels
            if self._basis() != basis or (is_strict and not self._is_untouched()):
                return False
            self._publish()
        return True

    def _begin(self) -> None:
        plan, case_set = self._plan, self._case_set
        with staging.hiding_new(Rubric, Policy, Clause, PolicyVersion, CaseSet, Player, Run):
            parts.write_policy_and_rubric(plan)
            if plan.target.is_new:
                case_set.save()
            self._cases = CaseWriter(case_set, by=plan.target.by)
            self._ratings = RatingWriter(case_set, plan.raters, self._cases)
        # A form would find a hidden record's name free, and then fail to save.
        named = [(case_set, "slug"), (case_set.policy, "slug"), (case_set.rubric, "name")]
        self._unnamed = [each for each in named if staging.range_of(type(each[0]))]
        for record, field in self._unnamed:
            type(record)._base_manager.filter(pk=record.pk).update(**{field: uuid.uuid4().hex})
        added, rated = plan.counts["cases"]["added"], plan.counts["ratings"]
        cases, revisions = staging.reserve(Case, added), staging.reserve(CaseRevision, added)
        decisions = staging.reserve(Decision, rated.total() - rated["unchanged"])
        staging.hide(Case, cases.start, cases.stop - 1)
        staging.hide(Episode, *self._ratings.episode_range)
        staging.hide(Decision, decisions.start, decisions.stop - 1)
        self._new_ids, self._decision_ids = zip(cases, revisions, strict=True), iter(decisions)

    def _prepared(self) -> Iterator[list[Write]]:
        """About a turn's worth at a time."""
        planned, writes = self._plan.cases, list[Write]()
        deadline = time.monotonic() + _PREPARING_SECONDS
        for batch in tracked(planned, self._on_progress, "Writing", planned.count):
            self._changes.add([case for case in batch if not case.only_adds])
            writes += self._adding([case for case in batch if case.only_adds])
            if time.monotonic() >= deadline:
                yield writes
                writes, deadline = [], time.monotonic() + _PREPARING_SECONDS
        yield writes

    def _adding(self, batch: list[PlannedCase]) -> Iterator[Write]:
        new = [case for case in batch if not case.before]
        new_ids = list(islice(self._new_ids, len(new)))
        yield from self._cases.adding(new, new_ids)
        yield from parts.adding_votes(new, new_ids)
        remaining = iter(new_ids)
        ids = [
            (case.before.pk, case.before.revision_id or 0) if case.before else next(remaining)
            for case in batch
        ]
        yield from self._ratings.adding(batch, ids, self._decision_ids)

    def _publish(self) -> None:
        case_set = self._case_set
        parts.check_labels(self._plan)
        staging.publish()
        for record, field in self._unnamed:
            setattr(record, field, parts.unused(type(record), field, getattr(record, field)))
            record.save(update_fields=[field])
        case_set.save()
        changes = batches(self._changes.items(), lambda case: len(case.draft.posts[0].text))
        with self._cases:
            counted = tracked(changes, self._on_progress, "Changing", self._changes.count)
            parts.write_cases(counted, self._cases, self._ratings)
        curation.cases_changed(case_set.pk)

    def _is_untouched(self) -> bool:
        return Target.state_of(self._case_set.slug) == self._plan.target.state

    def _basis(self) -> tuple[Any, ...]:
        """What added rows depend on. It leaves out the set's other cases, so that a ruling on one
        does not make a long import start again: the ruling counts as having come afterwards."""
        raters = Player.objects.filter(runs__case_set=self._case_set, source=Player.Source.IMPORT)
        erased = raters.filter(name=F("pseudonym")).count()
        policy = Policy.objects.filter(pk=self._case_set.policy_id).values_list("library_stamp")
        return Target.state_of(self._case_set.slug, but="cases_stamp"), erased, policy.first()
