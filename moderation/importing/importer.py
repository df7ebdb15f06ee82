"""The one way to import, for the command, the page and REST.

A file is read and checked into a plan, with no lock held. The plan is then written in one
transaction, unless the set has changed meanwhile, in which case it is made again.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from django.core.exceptions import ValidationError
from django.db import connection, transaction
from django.utils import timezone

from moderation import secrecy
from moderation.curation import services as curation
from moderation.curation.checks import faults_in
from moderation.curation.writer import CaseWriter
from moderation.images import storage as images
from moderation.importing import set_file as bundles
from moderation.importing.faults import Faults, quoted
from moderation.importing.mapping import Mapping, columns, policies
from moderation.importing.mapping import target as sets
from moderation.importing.mapping.entries import Cells
from moderation.importing.mapping.grouping import Groups
from moderation.importing.mapping.labels import plan_labels
from moderation.importing.mapping.missing import Missing
from moderation.importing.mapping.survey import Survey
from moderation.importing.outlining.suggesting import looks_like_a_model
from moderation.importing.planning.cases import CaseRows
from moderation.importing.planning.plan import Plan, Progress
from moderation.importing.planning.precedents import PrecedentRows
from moderation.importing.planning.ratings import Ratings
from moderation.importing.report import Report
from moderation.importing.writing.ratings import RatingWriter
from moderation.models import CaseSet, Post, Run
from moot.lib import memo
from moot.lib.tables import read_table
from players.models import User
from players.permissions import may_import
from precedents.drafts import PrecedentDraft
from precedents.writer import write_precedents

_MOST_TRIES = 5


def import_file(
    path: Path,
    mapping: Mapping,
    *,
    name: str = "",
    by: User | None,
    dry_run: bool = False,
    on_progress: Progress = lambda stage, done, total: None,
) -> Report:
    """Import all of the file or none of it. `name` is the file's own, if `path` does not have it.

    Every fault is a ValidationError. Its code is "forbidden" if the role of `by` is the cause.
    """
    if by and not may_import(by):
        raise ValidationError("Only a curator, researcher or admin may import.", code="forbidden")
    mapping.check_storable()
    is_bundle = bundles.is_bundle(path)
    for _ in range(_MOST_TRIES):
        state, case_set = sets.state_of(mapping.set), sets.find(mapping)
        if by:
            _check_no_exam(by, case_set, with_precedents=is_bundle or mapping.precedents)
        report = Report(
            set=case_set.slug, task=case_set.task, dry_run=dry_run, new_set=not case_set.pk
        )
        plan = Plan(case_set, by, report, on_progress)
        if is_bundle:
            bundles.plan_bundle(plan, path, mapping)
        else:
            _plan_table(plan, path, mapping, name)
            _check_table(plan)
        if "for_exams" in plan.edited and case_set.for_exams and not plan.is_new:
            curation.check_unassigned(case_set, mode=Run.Mode.PRACTICE)
        _note_likely_mistakes(plan)
        if case_set.retired:
            plan.note("The set is retired, so nobody can play it until it is brought back.")
        if dry_run or not _has_work(plan):
            return report
        with transaction.atomic():
            sets.lock(case_set)
            if sets.state_of(mapping.set) == state:
                _write(plan)
                return report
    raise ValidationError(f"{mapping.set} kept changing while the file was read. Try again.")


def _check_no_exam(user: User, case_set: CaseSet, *, with_precedents: bool) -> None:
    """Even a dry run tells which keys differ, and which of the policy's draft precedents."""
    sealed = secrecy.sealed_sets(user)
    which = {"policy": case_set.policy_id} if with_precedents else {"pk": case_set.pk}
    if found := sealed.filter(**which).first():
        raise ValidationError(f"You have an open exam or round on {found}.", code="forbidden")


def _plan_table(plan: Plan, path: Path, mapping: Mapping, name: str) -> None:
    columns.check(mapping, plan.case_set)
    policies.plan_from_text(plan, mapping)
    table = read_table(path, mapping.reading(name, columns.wanted(mapping)))
    found, faults, missing = columns.Columns(table, mapping), Faults(), Missing()
    survey = Survey(found, mapping, faults, missing)
    with closing(
        Groups(
            text=found.single.get("text"),
            id=found.single.get("id"),
            split_twins=found.rating is None,
        )
    ) as groups:
        survey.read(table, groups, plan.on_progress)
        labels = plan_labels(plan, mapping, survey.answers, survey.human_ratings)
        cells = Cells(found, plan.policy, labels, faults, missing)
        if mapping.precedents:
            PrecedentRows(plan, mapping, found, cells, faults).plan(groups)
        else:
            ratings = Ratings(plan, mapping, found, survey, labels, faults, missing)
            CaseRows(plan, found, cells, ratings, faults).plan(groups, update=mapping.update)
    if mapping.labelled_by and not mapping.precedents:
        sets.plan_labeller(plan, mapping.labelled_by, update=mapping.update)
    report = plan.report
    report.rows = groups.counts["rows"]
    report.notes = [*table.notes, *missing.notes(), *labels.notes(), *report.notes]
    names = [found.names[at] for at in found.with_labels]
    if table.header_row and not mapping.header_row and (label := next(filter(labels, names), "")):
        plan.note(
            f"Row {table.header_row} was read as the header, but {quoted(label)} in it is one of "
            "the labels. If that row is a case, say that there is no header (--no-header)."
        )
    report.labels, report.ordinal = labels.values, plan.case_set.ordinal


def _check_table(plan: Plan) -> None:
    faults = Faults()
    for fault in faults_in(
        plan.case_set,
        cases=([case for case in batch if case.is_written] for batch in plan.cases),
        precedents=plan.precedents,
        new_policy=plan.policy if plan.publishes else None,
    ):
        faults.add_at(fault.place, fault.cause)
    faults.raise_any()


def _note_likely_mistakes(plan: Plan) -> None:
    for rater in (each.summary for each in plan.raters if not each.player_id):
        if rater.kind == "human" and looks_like_a_model(rater.name):
            plan.note(f"{quoted(rater.name)} is counted as a person, but is named like a model.")
    added = (case.draft for batch in plan.cases for case in batch if not case.before)
    if plan.is_new or not (texts := Counter(hash(draft.posts[0].text) for draft in added)):
        return
    stored = Post.objects.filter(case__case_set=plan.case_set).order_by()
    known = {hash(text) for text in stored.values_list("text", flat=True).iterator()}
    if twins := sum(texts[each] for each in known):
        plan.note(
            f"New cases whose text is already in the set, under another id: {twins:,}. If they are "
            "the same cases, use the id column of the first import."
        )


def _has_work(plan: Plan) -> bool:
    changes = (plan.edited, plan.publishes, plan.rubric, plan.cases.count, plan.precedents.count)
    return plan.is_new or any(changes)


def _write(plan: Plan) -> None:
    case_set = plan.case_set
    if plan.publishes:
        policies.publish(plan)
    if plan.is_new or plan.rubric:
        case_set.rubric = sets.rubric_with(plan.rubric, name=case_set.name)
    case_set.save()
    if plan.precedents.count:
        write_precedents(case_set.policy, _with_progress(plan))
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    for image in plan.images:
        images.store([image])
    cases = CaseWriter(case_set, by=plan.by)
    ratings, done = RatingWriter(plan, cases, now), 0
    with memo.scope():  # Grading a review asks each time whether the precedents changed.
        for batch in plan.cases:
            ratings.write(batch, cases.write(batch))
            done += len(batch)
            plan.on_progress("Writing", done, plan.cases.count)
    curation.cases_changed(case_set.pk)  # Also tells a racing import to plan again.


def _with_progress(plan: Plan) -> Iterator[list[PrecedentDraft]]:
    done = 0
    for drafts in plan.precedents:
        yield drafts
        done += len(drafts)
        plan.on_progress("Writing precedents", done, plan.precedents.count)
