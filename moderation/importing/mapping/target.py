"""Finds the set that an import goes into, or drafts it, and notices if it changes meanwhile."""

import re
from typing import Any

from django.core.exceptions import ValidationError
from django.db import connection
from django.utils.text import slugify

from moderation.importing.faults import quoted
from moderation.importing.mapping import Mapping
from moderation.importing.planning.plan import Plan
from moderation.models import CaseSet, Rubric
from players import sql
from precedents.models import Policy

_STATE = [field.attname for field in CaseSet._meta.fields]
_STATE += ["policy__current", "policy__library_stamp"]


def find(mapping: Mapping) -> CaseSet:
    if not re.fullmatch(r"[-a-zA-Z0-9_]{1,50}", mapping.set):
        raise ValidationError(
            f"{quoted(mapping.set)} cannot be a set's slug. Use up to 50 letters, digits, hyphens "
            f"and underscores, as in {slugify(mapping.set)[:50] or 'my-set'}."
        )
    sets = CaseSet.objects.select_related("policy__current", "rubric")
    if known := sets.filter(slug=mapping.set).first():
        _check_task_and_policy(known, mapping)
        return known
    name = " ".join(mapping.name.split()) or re.sub("[-_]", " ", mapping.set).strip().capitalize()
    if len(name) > 200:
        raise ValidationError("A set's name has at most 200 characters.")
    case_set = CaseSet(slug=mapping.set, name=name or mapping.set, task=mapping.task or "label")
    if mapping.use_policy:
        case_set.policy = _shared_policy(mapping.use_policy)
    return case_set


def plan_labeller(plan: Plan, labelled_by: str, *, update: bool) -> None:
    case_set = plan.case_set
    differs = not plan.is_new and labelled_by != case_set.labelled_by
    if (
        differs
        and not update
        and case_set.cases.exclude(revision__answer_key__isnull=True).exists()
    ):
        raise ValidationError(
            f"The keys of {case_set.slug} are by {case_set.get_labelled_by_display().lower()}, "
            "and a set has one labeller. Import into a new set, or change it (--update)."
        )
    plan.edit("labelled_by", labelled_by)


def state_of(slug: str) -> tuple[Any, ...] | None:
    """Differs after any change that could make a plan for this set wrong."""
    return CaseSet.objects.filter(slug=slug).values_list(*_STATE).first()


def lock(case_set: CaseSet) -> None:
    """Make other imports, and edits of this set and its policy, wait for the transaction's end."""
    if connection.vendor == "postgresql":  # SQLite has one writer anyway.
        sql.take_turn("import")  # A new set has no row to lock.
        sets = CaseSet.objects.filter(slug=case_set.slug).select_related("policy")
        list(sets.select_for_update(no_key=True))


def rubric_with(numbers: dict[str, Any] | None, *, name: str) -> Rubric:
    """One that has these numbers, made if there is none. Without numbers, the default."""
    if numbers is None:
        return Rubric.objects.get_or_create(name="Default")[0]
    if same := Rubric.objects.filter(**numbers).order_by("pk").first():
        return same
    name = "Default" if numbers == Rubric().numbers() else name
    return Rubric.objects.create(name=unused(Rubric, "name", name), **numbers)


def unused(model: Any, field: str, wanted: str) -> str:
    value, number = wanted, 1
    while model.objects.filter(**{field: value}).exists():
        number += 1
        value = f"{wanted[:44]}-{number}"
    return value


def _check_task_and_policy(case_set: CaseSet, mapping: Mapping) -> None:
    if mapping.task and mapping.task != case_set.task:
        raise ValidationError(
            f"{case_set.slug} is a {case_set.task} set. A {mapping.task} set needs another slug."
        )
    if mapping.use_policy and mapping.use_policy != case_set.policy.slug:
        raise ValidationError(
            f"{case_set.slug} has the policy {case_set.policy.slug}. Only a new set can be given "
            "another."
        )


def _shared_policy(slug: str) -> Policy:
    published = Policy.objects.exclude(current=None).select_related("current")
    if policy := published.filter(slug=slug).first():
        return policy
    slugs = ", ".join(published.values_list("slug", flat=True)[:12])
    raise ValidationError(f"There is no published policy {quoted(slug)}. Use one of: {slugs}.")
