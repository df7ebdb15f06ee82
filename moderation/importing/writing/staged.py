"""Stores a plan in many short turns, so that other writers can go on using SQLite.

The first turn makes the set, its policy and its raters, if they are new. Those after it add cases
and ratings. All of that is hidden until the last turn, which also changes whatever was stored.
"""

import uuid
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from django.db import IntegrityError
from django.db.models import F, Model

from moderation.curation import services as curation
from moderation.curation.writer import CaseWriter
from moderation.importing.planning.plan import Plan, PlannedCase
from moderation.importing.progress import OnProgress, tracked
from moderation.importing.proposal import Target
from moderation.importing.writing import parts
from moderation.importing.writing.ratings import RatingWriter
from moderation.models import Case, CaseRevision, CaseSet, Decision, Episode, Rubric, Run
from moot.lib.spool import Spool
from moot.lib.writes import ids, staging
from moot.lib.writes.inserts import Write
from moot.lib.writes.turns import Turns
from players.models import Player
from precedents.models import Clause, Policy, PolicyVersion


def can_be_staged(plan: Plan) -> bool:
    """Not if its new rows depend on a change to stored ones, or on rows that cannot be hidden."""
    changes_policy = plan.new_policy and plan.case_set.policy_id
    has_images = any(True for _ in plan.images)
    return not (changes_policy or plan.precedents.count or plan.answers.new_labels or has_images)


class StagedImport:
    def __init__(self, plan: Plan, on_progress: OnProgress) -> None:
        self._plan, self._case_set, self._on_progress = plan, plan.case_set, on_progress
        # Changes to stored rows wait for the last turn. Each batch has the count of cases so far.
        self._changes, self._changed = Spool[tuple[int, list[Write]]](), 0

    def write(self) -> bool:
        turns = Turns()
        with turns.take():
            if not parts.lock_if_unchanged(self._plan):
                return False
            self._begin()
            basis = self._basis()
        try:
            turns.each(self._prepared(), lambda write: write())
        except IntegrityError:
            if self._is_untouched():
                raise
            return False  # A curator has taken a new case's id, or deleted a case that is rated.
        with turns.take():
            relabels = self._case_set.labels != self._plan.target.case_set.labels
            is_strict = self._changed or relabels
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
        cases, rated = plan.counts["cases"], plan.counts["ratings"]
        reserved: dict[type[Model], Sequence[int]] = {
            Case: ids.reserve(Case, cases["added"]),
            CaseRevision: ids.reserve(CaseRevision, plan.cases.count),
            Decision: ids.reserve(Decision, rated.total() - rated["unchanged"]),
        }
        staging.hide(Case, reserved[Case])
        staging.hide(Episode, self._ratings.episode_range)
        staging.hide(Decision, reserved[Decision])
        self._reserved = {model: iter(each) for model, each in reserved.items()}

    def _prepared(self) -> Iterator[Write]:
        """Those that add rows. The others are put by."""
        planned = self._plan.cases
        for batch in tracked(planned, self._on_progress, "Writing", planned.count):
            if changes := [case for case in batch if not case.only_adds]:
                self._changed += len(changes)
                self._changes.append((self._changed, self._writing(changes)))
            yield from self._writing([case for case in batch if case.only_adds])

    def _writing(self, batch: list[PlannedCase]) -> list[Write]:
        return parts.writing(batch, self._cases, self._ratings, self._take_ids)

    def _take_ids(self, model: type[Model], count: int) -> list[int]:
        return list(islice(self._reserved[model], count))

    def _publish(self) -> None:
        case_set = self._case_set
        parts.check_labels(self._plan)
        staging.publish()
        for record, field in self._unnamed:
            setattr(record, field, parts.unused(type(record), field, getattr(record, field)))
            record.save(update_fields=[field])
        case_set.save()
        with self._cases:
            for done, writes in self._changes:
                for write in writes:
                    write()
                self._on_progress("Changing", done, self._changed)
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
