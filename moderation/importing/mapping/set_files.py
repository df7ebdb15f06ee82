"""Proposes a set file's contents for the target set."""

from collections.abc import Iterator
from functools import partial

from django.core.exceptions import ValidationError

from moderation.curation.drafts import CaseDraft
from moderation.curation.faults import quoted
from moderation.importing.faults import Faults
from moderation.importing.mapping import Mapping
from moderation.importing.mapping.policies import keep_cited_clauses
from moderation.importing.progress import OnProgress, tracked
from moderation.importing.proposal import CaseEntry, PrecedentEntry, Proposal, Summary, Target
from moderation.importing.reading.set_files import SetFile
from moderation.models import CaseSet
from moot.lib.tables import limits


def map_set_file(
    file: SetFile, mapping: Mapping, target: Target, on_progress: OnProgress
) -> Proposal:
    case_set, notes, faults = target.case_set, [], Faults()
    settings = {name: value for name, value in vars(file.set).items() if value is not None}
    if file.set.task != case_set.task and (mapping.task or not target.is_new):
        raise ValidationError(f"This file is a {file.set.task} set, and not a {case_set.task} set.")
    if file.set.multi_label != case_set.multi_label and not target.is_new:
        raise ValidationError(
            f"A post can have several labels in only one of this file and {case_set.slug}. Import "
            "into a new set."
        )
    if mapping.name or not target.is_new:
        del settings["name"]
    rubric = file.rubric.numbers()
    is_new_rubric = target.is_new or rubric != case_set.rubric.numbers()
    if target.policy:
        different = [name for name, value in settings.items() if getattr(case_set, name) != value]
        different += ["policy"] * file.policy.differs_from(target.policy)
        different += ["rubric"] * is_new_rubric
        if different and not target.may_replace:
            raise ValidationError(
                f"{case_set.slug} is there, and differs in its {different[0].replace('_', ' ')}. "
                "Import into a new set, or replace it (--update)."
            )
        if lost := [label for label in case_set.labels if label not in file.set.labels]:
            raise ValidationError(f"The file lacks the label {quoted(lost[0])}. Use a new set.")
        cases = {draft.id for draft in file.cases.items()}
        precedents = {draft.id for draft in file.precedents.items()}
        notes = keep_cited_clauses(file.policy, target, cases=cases, precedents=precedents)
    return Proposal(
        target,
        settings,
        file.policy,
        faults,
        summary=partial(_summary, file, notes),
        cases=tracked(_cases(file, faults), on_progress, "Checking", file.cases.count),
        precedents=_precedents(file),
        rubric=rubric if is_new_rubric else None,
        images=file.images,
        is_whole_set=True,
    )


def _cases(file: SetFile, faults: Faults) -> Iterator[list[CaseEntry]]:
    case_set = CaseSet(**vars(file.set))
    countable = [] if case_set.multi_label else case_set.game.verdicts(case_set)
    for voted in file.cases:
        entries = []
        for case in voted:
            draft = CaseDraft(**{name: v for name, v in vars(case).items() if name != "votes"})
            draft.other_precedents = tuple(sorted(set(draft.other_precedents)))
            for post in draft.posts:
                post.image = file.images.digests.get(post.image, "")
            for stray in sorted(case.votes.keys() - countable):
                cause = f"This set cannot count votes for {quoted(stray)}."
                faults.add_at(f"Case {quoted(draft.id)}", cause)
            entries.append(CaseEntry(draft.id, 0, draft, votes=case.votes))
        yield entries


def _precedents(file: SetFile) -> Iterator[list[PrecedentEntry]]:
    for drafts in file.precedents:
        for draft in drafts:
            draft.tags = tuple(sorted(set(draft.tags)))
        yield [PrecedentEntry(draft.id, 0, vars(draft)) for draft in drafts]


def _summary(file: SetFile, notes: list[str]) -> Summary:
    shown, kept = set[str](), set[str]()
    for number, draft in enumerate(file.cases.items(), 1):
        shown.update(name for post in draft.posts for name, _ in post.metadata.get("fields", []))
        kept.update(draft.metadata)
        limits.check_columns(max(len(shown), len(kept)), number)
    case_set = CaseSet(**vars(file.set))
    return Summary(0, case_set.game.verdicts(case_set), sorted(shown), sorted(kept - shown), notes)
