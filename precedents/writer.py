"""Stores many precedents at once, over any that have their ids."""

from collections.abc import Iterable

from moot.lib.spool import batches
from precedents.drafts import PrecedentDraft
from precedents.models import Policy, Precedent, Tag
from precedents.search.changes import library_changed

_PLAIN = ("content", "context", "sensitive", "decision", "reason", "labelled_by")
_Link = Precedent.tags.through


def write_precedents(policy: Policy, drafts: Iterable[list[PrecedentDraft]]) -> None:
    """Call it in a transaction."""
    clauses = dict(policy.clauses.values_list("key", "pk"))
    successors: dict[int, str] = {}
    written: list[int] = []
    for batch in drafts:
        rows = Precedent.objects.bulk_create(
            [
                Precedent(
                    policy_id=policy.pk,
                    key=draft.id,
                    clause_id=clauses[draft.clause],
                    # A constraint refuses "superseded" until the successor, maybe later, is stored.
                    status=Precedent.Status.RETIRED if draft.superseded_by else draft.status,
                    **{name: getattr(draft, name) for name in _PLAIN},
                )
                for draft in batch
            ],
            update_conflicts=True,
            unique_fields=["policy", "key"],
            update_fields=[*_PLAIN, "clause", "status", "superseded_by"],
        )
        by_pk = {row.pk: draft for row, draft in zip(rows, batch, strict=True)}
        _replace_tags(by_pk)
        written += by_pk
        successors |= {pk: each.superseded_by for pk, each in by_pk.items() if each.superseded_by}
    for pairs in batches(successors.items()):
        found = policy.precedents.filter(key__in=[key for _, key in pairs]).order_by()
        pks, status = dict(found.values_list("key", "pk")), Precedent.Status.SUPERSEDED
        rows = [Precedent(pk=pk, status=status, superseded_by_id=pks[key]) for pk, key in pairs]
        Precedent.objects.bulk_update(rows, ["status", "superseded_by"])
    library_changed(Policy.objects.filter(pk=policy.pk), written)


def _replace_tags(drafts: dict[int, PrecedentDraft]) -> None:
    names = sorted({name for draft in drafts.values() for name in draft.tags})
    Tag.objects.bulk_create([Tag(name=name) for name in names], ignore_conflicts=True)
    tags = Tag.objects.in_bulk(names, field_name="name")
    _Link.objects.filter(precedent__in=drafts).delete()
    _Link.objects.bulk_create(
        _Link(precedent_id=pk, tag_id=tags[name].pk)
        for pk, draft in drafts.items()
        for name in draft.tags
    )
