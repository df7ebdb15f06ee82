"""Stores planned precedents, over any that have their ids."""

from moderation.importing.drafts import PrecedentDraft
from moderation.importing.planning.plan import Plan
from moderation.importing.writing import bulk
from moot.lib.spool import batches
from precedents.curation import library_changed
from precedents.models import Policy, Precedent, Tag

_PLAIN = ("content", "context", "sensitive", "decision", "reason", "labelled_by")
_FIELDS = (*_PLAIN, "clause", "status", "superseded_by")
_Link = Precedent.tags.through


def write(plan: Plan) -> None:
    policy = plan.case_set.policy
    clauses = dict(policy.clauses.values_list("key", "pk"))
    successors: dict[int, str] = {}
    done = 0
    for drafts in plan.precedents:
        pks = _rows_of(policy, [draft.id for draft in drafts])
        fresh = iter(bulk.next_ids(Precedent, len(drafts) - len(pks)))
        added, changed = [], []
        for draft in drafts:
            # A successor may come later, and until it is there the precedent cannot be superseded.
            status = Precedent.Status.RETIRED.value if draft.superseded_by else draft.status
            fields = (*map(vars(draft).get, _PLAIN), clauses[draft.clause], status, None)
            if draft.id in pks:
                changed.append((*fields, pks[draft.id]))
            else:
                pks[draft.id] = next(fresh)
                added.append((*fields, pks[draft.id], draft.id, policy.pk))
        bulk.insert(Precedent, (*_FIELDS, "id", "key", "policy"), added)
        bulk.update(Precedent, _FIELDS, changed)
        _Link.objects.filter(precedent__in=[row[-1] for row in changed]).delete()
        _tag(drafts, pks)
        successors |= {pks[each.id]: each.superseded_by for each in drafts if each.superseded_by}
        done += len(drafts)
        plan.on_progress("Writing precedents", done, plan.precedents.count)
    for pairs in batches(successors.items()):
        pks = _rows_of(policy, [key for _, key in pairs])
        rows = [(Precedent.Status.SUPERSEDED.value, pks[key], pk) for pk, key in pairs]
        bulk.update(Precedent, ("status", "superseded_by"), rows)
    library_changed(Policy.objects.filter(pk=policy.pk))


def _rows_of(policy: Policy, keys: list[str]) -> dict[str, int]:
    return dict(policy.precedents.filter(key__in=keys).order_by().values_list("key", "pk"))


def _tag(drafts: list[PrecedentDraft], pks: dict[str, int]) -> None:
    names = sorted({name for draft in drafts for name in draft.tags})
    Tag.objects.bulk_create([Tag(name=name) for name in names], ignore_conflicts=True)
    tags = Tag.objects.in_bulk(names, field_name="name")
    links = [(pks[draft.id], tags[name].pk) for draft in drafts for name in draft.tags]
    bulk.insert(_Link, ("precedent", "tag"), links)
