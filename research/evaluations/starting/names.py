"""A model's name as an entrant, which says how it differs from the first agent of that name."""

from moderation.models import CaseSet
from players.agents import ModelSpec, model_of
from players.language_models.adapters.registry import CHAT
from players.models import Player
from precedents.models import PolicyVersion


def name_for(spec: ModelSpec, plain: str, case_set: CaseSet) -> str:
    """If even this is taken, `players.agents.agent` adds a suffix."""
    name, words = plain, []
    holder = Player.objects.filter(name=name).first()
    # How it differs from another set's entrant would tell this set's readers nothing.
    if holder and not holder.runs.filter(case_set=case_set).exists():
        name, words = f"{plain} ({case_set.slug})", [case_set.slug]
        holder = Player.objects.filter(name=name).first()
    if not (holder and (first := model_of(holder))):
        return name
    if spec.adapter != first.adapter:
        words.append(spec.adapter)
    if spec.template != first.template and spec.adapter == CHAT:
        words.append(_prompt(spec))
    if spec.policy_version and spec.policy_version != first.policy_version:
        words.append(_wording(PolicyVersion.objects.get(pk=spec.policy_version), plain))
    if spec.threshold is not None and spec.threshold != first.threshold:
        words.append(f"threshold {spec.threshold:g}")
    return f"{plain} ({', '.join(words)})" if words else plain


def _prompt(spec: ModelSpec) -> str:
    if not spec.template:
        return "Moot's prompt"
    alike = Player.objects.filter(source=Player.Source.MODEL, identity__model=spec.model)
    used = [each.identity.get("template") for each in alike.order_by("pk")]
    number = list(dict.fromkeys(filter(None, [*used, spec.template]))).index(spec.template) + 1
    return "own prompt" if number == 1 else f"own prompt {number}"


def _wording(version: PolicyVersion, plain: str) -> str:
    if not version.is_draft:
        return f"policy {version.short_name}"
    drafts = PolicyVersion.objects.filter(policy=version.policy_id, number=None)
    number = drafts.filter(pk__lte=version.pk).count()
    # A deleted draft has left its number in a name.
    others = Player.objects.filter(name__startswith=f"{plain} (")
    others = others.exclude(identity__policy_version=version.pk)
    while others.filter(name__regex=f"draft {number}[,)]").exists():
        number += 1
    return f"draft {number}"
