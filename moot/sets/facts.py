"""What every page says of a set: its size, and what this person may do with it."""

from functools import lru_cache
from typing import NamedTuple
from uuid import UUID

from django.db.models import Count, Q
from django.shortcuts import get_object_or_404

from moderation import secrecy
from moderation.models import Case, CaseSet
from players import permissions
from players.models import User


class Counts(NamedTuple):
    """Of the cases that are not retired."""

    cases: int
    with_keys: int


class Allowed(NamedTuple):
    play: bool
    see_cases: bool
    evaluate: bool
    compare: bool
    export: bool
    import_more: bool
    edit: bool
    edit_policy: bool
    audit: bool


def set_for(user: User, slug: str) -> CaseSet:
    sets = CaseSet.objects.visible_to(user).select_related("policy__current", "created_by")
    return get_object_or_404(sets, slug=slug)


def counts_of(case_set: CaseSet) -> Counts:
    return _counts(case_set.pk, case_set.cases_stamp)


@lru_cache(maxsize=1024)
def _counts(pk: int, _stamp: UUID) -> Counts:
    """Counting reads the whole set, so it is done once for each change to its cases."""
    keyed = Count("pk", filter=Q(revision__answer_key__isnull=False))
    cases = Case.objects.not_retired().filter(case_set=pk)
    return Counts(**cases.aggregate(cases=Count("pk"), with_keys=keyed))


def is_sealed(user: User, case_set: CaseSet) -> bool:
    has_seals = secrecy.sealed_case_ids(user.pk)
    return bool(has_seals) and secrecy.sealed_sets(user).filter(pk=case_set.pk).exists()


def allowed(user: User, case_set: CaseSet) -> Allowed:
    is_open = not is_sealed(user, case_set)
    return Allowed(
        play=CaseSet.objects.playable().filter(pk=case_set.pk).exists(),
        see_cases=is_open and permissions.may_see_cases(user),
        evaluate=is_open and permissions.may_evaluate(user) and not case_set.retired,
        compare=is_open and permissions.may_compare(user),
        export=is_open and permissions.may_export(user),
        import_more=is_open and permissions.may_import(user),
        edit=is_open and permissions.may_edit_set(user, case_set),
        edit_policy=is_open and permissions.may_edit_policy(user, case_set.policy),
        audit=is_open and permissions.may_lead(user),
    )
