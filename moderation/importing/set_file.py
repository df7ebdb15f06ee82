"""A whole set in one JSON file, with its policy, rubric and precedents. It holds no decisions."""

import json
import re
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError

from moderation.curation.checks import faults_in
from moderation.curation.drafts import CaseDraft, read_cases
from moderation.importing.faults import Faults, quoted
from moderation.importing.mapping import Mapping, policies
from moderation.importing.planning.plan import Plan, PlannedCase
from moderation.importing.planning.precedents import stored_among
from moderation.importing.planning.samples import Samples
from moderation.importing.reading import images
from moderation.importing.reading import set_files as schema
from moderation.importing.reading.set_files import Bundle, SetDraft
from moderation.importing.reading.splitting import as_utf8
from moderation.models import CaseSet, Rubric
from moderation.verdicts import verdicts_of
from moot.lib.spool import BATCH
from moot.lib.tables import limits
from precedents.drafts import read_policy, read_precedents

_MARK = re.compile(rb'"moot_set_format"\s*:')
_MARK_WITHIN = 4096
_APPLY = {"set", "name", "task", "update", "encoding", "delimiter", "sheet"}
_UPDATE = "Import into a new set, or replace it (--update)."


def dump(case_set: CaseSet) -> Iterator[bytes]:
    """It names no slug, row or time, so a set and its copy give the same bytes."""
    case_set = CaseSet.objects.select_related("policy__current", "rubric").get(pk=case_set.pk)
    head = {
        "set": {name: getattr(case_set, name) for name in SetDraft.__dataclass_fields__},
        "rubric": case_set.rubric.numbers(),
        "policy": asdict(read_policy(case_set.policy)),
    }
    yield f'{{"moot_set_format": {schema.FORMAT},\n'.encode()
    yield "".join(f'"{name}": {_json(part)},\n' for name, part in head.items()).encode()
    precedents = (read_precedents(page).values() for page in _pages(case_set.policy.precedents))
    yield from _array("precedents", precedents, end=",")
    yield from _array("images", images.pages(case_set), end=",")
    pages = map(read_cases, _pages(case_set.cases))
    yield from _array("cases", ([case.draft for case in p.values()] for p in pages), end="}")


def is_bundle(path: Path) -> bool:
    """By its mark, which is at the start unless a tool has sorted the keys."""
    try:
        with path.open("rb") as file:
            start = as_utf8(file.read(_MARK_WITHIN))
            if not start.lstrip().startswith(b"{"):
                return False
            if _MARK.search(start):
                return True
            if not re.match(rb'[^"]*"cases"\s*:', start):
                return False
            before = start
            while chunk := file.read(1 << 20):
                if _MARK.search(before[-64:] + chunk):
                    return True
                before = chunk
    except OSError:  # The reader of tables says why.
        pass
    return False


def plan_bundle(plan: Plan, path: Path, mapping: Mapping) -> None:
    if extra := sorted(mapping.model_dump(exclude_defaults=True).keys() - _APPLY):
        raise ValidationError(f"This file is a whole set, with no columns. Leave out {extra[0]}.")
    bundle, faults = schema.read(path), Faults()
    task = bundle.set.task
    if task != plan.case_set.task and (mapping.task or not plan.is_new):
        raise ValidationError(f"This file is a {task} set, and not a {plan.case_set.task} set.")
    plan.images = bundle.images
    _plan_set(plan, bundle, mapping)
    _plan_precedents(plan, bundle, faults, update=mapping.update)
    for fault in faults_in(
        plan.case_set,
        cases=(_changes(plan, drafts) for drafts in bundle.cases.batches()),
        precedents=bundle.precedents.batches(),
        new_policy=plan.policy if plan.publishes else None,
    ):
        faults.add_at(fault.place, fault.cause)
    faults.raise_any()
    _plan_cases(plan, bundle, faults, update=mapping.update)
    faults.raise_any()
    report = plan.report
    if not plan.is_new and (report.cases.changed or plan.precedents.count):
        plan.needs_curator("change an existing set's cases or precedents")
    report.task, report.labels, report.ordinal = (
        task,
        verdicts_of(plan.case_set),
        bundle.set.ordinal,
    )


def _plan_set(plan: Plan, bundle: Bundle, mapping: Mapping) -> None:
    case_set, fields = plan.case_set, dict(vars(bundle.set))
    rubric = Rubric(**vars(bundle.rubric)).numbers()
    if mapping.name or not plan.is_new:
        del fields["name"]
    if plan.is_new:
        plan.rubric = rubric
    else:
        before = read_policy(case_set.policy)
        different = [name for name, value in fields.items() if getattr(case_set, name) != value]
        different += ["policy"] * policies.differs(bundle.policy, before)
        different += ["rubric"] * (rubric != case_set.rubric.numbers())
        if different and not mapping.update:
            part = different[0].replace("_", " ")
            raise ValidationError(f"{case_set.slug} is there, and differs in its {part}. {_UPDATE}")
        if lost := [label for label in case_set.labels if label not in bundle.set.labels]:
            raise ValidationError(f"The file lacks the label {quoted(lost[0])}. Use a new set.")
        if "rubric" in different:
            plan.needs_curator("change an existing set's rubric")
            plan.rubric = rubric
        policies.keep_cited(
            plan,
            bundle.policy,
            before,
            cases={draft.id for draft in bundle.cases},
            precedents={draft.id for draft in bundle.precedents},
        )
    for name, value in fields.items():
        plan.edit(name, value)
    policies.plan_policy(plan, bundle.policy)


def _plan_precedents(plan: Plan, bundle: Bundle, faults: Faults, *, update: bool) -> None:
    counts = plan.report.precedents
    for drafts in bundle.precedents.batches():
        known = stored_among(plan, [draft.id for draft in drafts])
        written = [draft for draft in drafts if draft != known.get(draft.id)]
        changed = [draft for draft in written if draft.id in known]
        for draft in [] if update else changed:
            faults.add_at(f"Precedent {draft.id}", f"It is there, and differs. {_UPDATE}")
        counts.added += len(written) - len(changed)
        counts.changed += len(changed)
        counts.unchanged += len(drafts) - len(written)
        plan.precedents.add(written)


def _plan_cases(plan: Plan, bundle: Bundle, faults: Faults, *, update: bool) -> None:
    report, samples = plan.report, Samples(plan)
    counts = report.cases
    for drafts in bundle.cases.batches():
        cases = _changes(plan, drafts)
        written = [case for case in cases if case.is_written]
        changed = [case.draft for case in written if case.before]
        for draft in [] if update else changed:
            faults.add_at(f"Case {quoted(draft.id)}", f"It is there, and differs. {_UPDATE}")
        counts.added += len(written) - len(changed)
        counts.changed += len(changed)
        counts.unchanged += len(cases) - len(written)
        plan.cases.add(written)
        plan.on_progress("Checking", counts.total, len(bundle.cases))
    shown: set[str] = set()
    kept: set[str] = set()
    for number, draft in enumerate(bundle.cases, 1):
        samples.offer(number, draft, [])
        shown.update(_shown(draft))
        kept.update(draft.metadata)
        limits.check_columns(max(len(shown), len(kept)), number)
        report.with_key += bool(draft.answer)
    report.shown, report.hidden = sorted(shown), sorted(kept - shown)
    report.samples = samples.earliest()


def _changes(plan: Plan, drafts: list[CaseDraft]) -> list[PlannedCase]:
    known = {}
    if not plan.is_new:
        keys = [draft.id for draft in drafts]
        known = read_cases(plan.case_set.cases.filter(key__in=keys).order_by())
    return [PlannedCase(draft, known.get(draft.id)) for draft in drafts]


def _shown(draft: CaseDraft) -> list[str]:
    return [name for post in draft.posts for name, _ in post.metadata.get("fields", [])]


def _pages(records: Any) -> Iterator[Any]:
    """In the order in which they were stored, which is the order in which they are dealt."""
    ordered, last = records.order_by("pk"), 0
    while pks := list(ordered.filter(pk__gt=last).values_list("pk", flat=True)[:BATCH]):
        yield records.model.objects.filter(pk__in=pks).order_by("pk")
        last = pks[-1]


def _array(name: str, pages: Iterator[Any], *, end: str) -> Iterator[bytes]:
    """One record a line, so that two files can be compared."""
    yield f'"{name}": ['.encode()
    for number, page in enumerate(pages):
        yield ("," * bool(number) + ",".join(f"\n{_json(draft)}" for draft in page)).encode()
    yield f"\n]{end}\n".encode()


def _json(value: Any) -> str:
    # Sorted, since PostgreSQL does not keep the order of an object's keys.
    return json.dumps(value, ensure_ascii=False, sort_keys=True, default=vars)
