"""Proposes a table's contents for the target set.

The rows are read twice. The first pass checks each cell by itself, and finds the labels and the
raters. The second reads the rows of each id together, as the check stage asks for them.
"""

from django.core.exceptions import ValidationError

from moderation.curation.faults import quoted
from moderation.importing.faults import listed
from moderation.importing.mapping import Mapping
from moderation.importing.mapping.columns import Columns
from moderation.importing.mapping.entries import Entries
from moderation.importing.mapping.labels import find_labels
from moderation.importing.mapping.policies import policy_for
from moderation.importing.mapping.scores import Scores
from moderation.importing.mapping.several_labels import find_several_labels
from moderation.importing.mapping.survey import Survey
from moderation.importing.progress import OnProgress
from moderation.importing.proposal import Proposal, Summary, Target
from moderation.rules.taxonomy import folded
from moot.lib.tables import Table


def map_table(table: Table, mapping: Mapping, target: Target, on_progress: OnProgress) -> Proposal:
    policy, notes = policy_for(mapping, target)
    columns = Columns(table, mapping, target.case_set)
    survey = Survey(columns, target.case_set, mapping.date_order)
    survey.read(table, on_progress)
    find = find_several_labels if columns.several_labels else find_labels
    labels, settings = find(mapping, target.case_set, survey, notes)
    scores = Scores(mapping, target.case_set, survey, labels, settings, notes)
    if mapping.labelled_by and not mapping.precedents:
        _check_labeller(mapping.labelled_by, target)
        settings["labelled_by"] = mapping.labelled_by
    entries = Entries(survey, labels, scores, policy, on_progress)
    layout = entries.layout

    def summary() -> Summary:
        found = [*table.notes, *survey.missing.notes(), *labels.notes(), *notes, *entries.notes()]
        found += survey.times.notes()
        names = columns.with_labels
        if not target.case_set.game.has_own_labels:
            # "Label" can be a fixed verdict, but at the top of a column it is the column's name.
            names = [name for name in names if folded(name) != "label"]
        is_detected = table.header_row and not mapping.header_row
        if is_detected and (label := next(filter(labels, names), "")):
            found.append(
                f"Row {table.header_row} was read as the header, but {quoted(label)} in it is one "
                "of the labels. If that row is a case, say that there is no header (--no-header)."
            )
        parents = () if table.header_row else tuple(f"{name}." for name in names)
        if inner := listed(name for name in table.columns if name.startswith(parents)):
            found.append(f"Not read as labels, since those rows hold an object: {inner}.")
        hidden = [name for name in layout.metadata if name not in layout.shown]
        return Summary(survey.groups.rows, labels.values, layout.shown, hidden, found)

    return Proposal(
        target,
        settings,
        policy,
        survey.faults,
        summary,
        cases=() if mapping.precedents else entries.cases(),
        precedents=entries.precedents(mapping.labelled_by) if mapping.precedents else (),
        layout=layout,
        date_order=survey.times.order,
        gives_policy=bool(mapping.policy_text),
    )


def _check_labeller(labelled_by: str, target: Target) -> None:
    case_set = target.case_set
    if target.is_new or target.may_replace or labelled_by == case_set.labelled_by:
        return
    if case_set.cases.exclude(revision__answer_key__isnull=True).exists():
        raise ValidationError(
            f"The keys of {case_set.slug} are by {case_set.get_labelled_by_display().lower()}, "
            "and a set has one labeller. Import into a new set, or change it (--update)."
        )
