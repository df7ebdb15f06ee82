"""Finds the set that an import goes into, and refuses options that do not go with it."""

import re

from django.core.exceptions import ValidationError
from django.utils.text import slugify

from moderation import secrecy
from moderation.curation.faults import quoted
from moderation.importing.mapping import MAY_REPEAT, Mapping, flag_of
from moderation.importing.proposal import Target
from moderation.importing.task_names import DEFAULT_TASK, WITH_FIXED_VERDICTS, tasks_where
from moderation.models import CaseSet
from moot.lib.tables.table import fold
from players.models import User
from players.permissions import may_import
from precedents.drafts import read_policy
from precedents.models import Policy

SLUG = re.compile(r"[-a-zA-Z0-9_]{1,50}")
_FOR_SET_FILES = {"set", "name", "task", "update", "afresh", "encoding", "delimiter", "sheet"}
_RATINGS = (
    "raters",
    "models",
    "rater_id",
    "rating",
    "model_raters",
    "confidences",
    "scores",
    "votes",
    "decided_at",
    "group",
)


def find_target(mapping: Mapping, *, by: User | None, is_set_file: bool) -> Target:
    if by and not may_import(by):
        raise ValidationError("Only a curator, researcher or admin may import.", code="forbidden")
    mapping.check_storable()
    if not SLUG.fullmatch(mapping.set):
        raise ValidationError(
            f"{quoted(mapping.set)} cannot be a set's slug. Use up to 50 letters, digits, hyphens "
            f"and underscores, as in {slugify(mapping.set)[:50] or 'my-set'}."
        )
    state = Target.state_of(mapping.set)  # First, so that any later change is noticed.
    case_set = _stored_set(mapping) or _new_set(mapping)
    if by:
        _check_no_exam(by, case_set, with_precedents=is_set_file or mapping.precedents)
    if is_set_file and (extra := sorted(mapping.given().keys() - _FOR_SET_FILES)):
        raise ValidationError(f"This file is a whole set, with no columns. Leave out {extra[0]}.")
    policy = read_policy(case_set.policy) if case_set.policy_id else None
    return Target(case_set, policy, state, by, may_replace=mapping.update)


def _stored_set(mapping: Mapping) -> CaseSet | None:
    sets = CaseSet.objects.select_related("policy__current", "rubric")
    if not (case_set := sets.filter(slug=mapping.set).first()):
        return None
    if mapping.task and mapping.task != case_set.task:
        raise ValidationError(
            f"{case_set.slug} is a {case_set.task} set. A {mapping.task} set needs another slug."
        )
    if mapping.use_policy and mapping.use_policy != case_set.policy.slug:
        raise ValidationError(
            f"{case_set.slug} has the policy {case_set.policy.slug}. Only a new set can be given "
            "another."
        )
    return case_set


def _new_set(mapping: Mapping) -> CaseSet:
    slug = mapping.set
    name = " ".join(mapping.name.split()) or re.sub("[-_]", " ", slug).strip().capitalize()
    if len(name) > 200:
        raise ValidationError("A set's name has at most 200 characters.")
    case_set = CaseSet(slug=slug, name=name or slug, task=mapping.task or DEFAULT_TASK)
    if mapping.use_policy:
        case_set.policy = _shared_policy(mapping.use_policy)
    return case_set


def _shared_policy(slug: str) -> Policy:
    published = Policy.objects.exclude(current=None).select_related("current")
    if policy := published.filter(slug=slug).first():
        return policy
    slugs = ", ".join(published.values_list("slug", flat=True)[:12])
    raise ValidationError(f"There is no published policy {quoted(slug)}. Use one of: {slugs}.")


def _check_no_exam(user: User, case_set: CaseSet, *, with_precedents: bool) -> None:
    """Even a dry run tells which keys differ, and which of the policy's draft precedents."""
    sealed = secrecy.sealed_sets(user)
    which = {"policy": case_set.policy_id} if with_precedents else {"pk": case_set.pk}
    if found := sealed.filter(**which).first():
        raise ValidationError(f"You have an open exam or round on {found}.", code="forbidden")


def check_table_options(mapping: Mapping, case_set: CaseSet) -> None:
    game, given = case_set.game, mapping.given()

    def refuse(names: tuple[str, ...], why: str) -> None:
        if wrong := [name for name in names if name in given]:
            raise ValidationError(f"{flag_of(wrong[0])} {why}.")

    if not mapping.text and not (mapping.id and case_set.pk and not mapping.precedents):
        raise ValidationError(
            "Say which column holds the text (--text), or that each is a post (--shape form)."
        )
    if mapping.precedents:
        refuse((*_RATINGS, "show", "difficulty", "explanation"), "does not apply to precedents")
        if not game.can_search or not mapping.answer:
            tasks = " or ".join(tasks_where(lambda game: game.can_search))
            raise ValidationError(f"Precedents need a decision (--answer), and a {tasks} set.")
    else:
        refuse(("tags",), "applies only to precedents (--precedents)")
    several = mapping.multi_label or case_set.multi_label
    if game.has_own_labels:
        roles = ("scores", *MAY_REPEAT) if several else ("scores",)
        named = {fold(column) for role in roles for column in mapping.columns(role)}
        if not named.issuperset(map(fold, mapping.map)):
            why = f"applies only to {WITH_FIXED_VERDICTS} (--task), or to a column of scores"
            refuse(("map",), why)
    else:
        refuse(("labels", "ordinal", "allowed"), f"does not apply to a {game.name} set; use --map")
        refuse(("multi_label",), f"does not apply to a {game.name} set")
    if several and case_set.pk and not case_set.multi_label:
        raise ValidationError(
            f"A post in {case_set.slug} has one label. Several (--multi-label) need a new set."
        )
    if several:
        refuse(
            ("ordinal", "votes"),
            "does not apply where a post can have several labels (--multi-label)",
        )
    for name, why in game.importing.refused_columns.items():
        refuse((name,), why)
    # A score can stand in for the rating.
    has_rating = mapping.columns("rating") or (mapping.rater_id and len(mapping.scores) == 1)
    if bool(mapping.rater_id) != bool(has_rating):
        raise ValidationError("One rating a row needs both --rater-id and --rating.")
    for role in MAY_REPEAT:
        if len(mapping.columns(role)) > 1 and not several:
            raise ValidationError(
                f"{flag_of(role)} is given twice, but a post has one label. If each column is a "
                "label, and a post can have several, say so (--multi-label)."
            )
    if not (mapping.rater_id or mapping.raters or mapping.models or mapping.scores):
        refuse(("decided_at", "group"), "describes ratings. Name those too (--rater-id or --rater)")
    if not mapping.rater_id:
        refuse(("model_raters",), "needs --rater-id; for a model's own column, use --model")
