"""Checks a model's settings against the set that it is to play."""

from django.core.exceptions import ValidationError

from moderation.models import CaseSet
from moderation.rules.taxonomy import Taxonomy
from players.agents import ModelSpec
from players.language_models import templates
from players.language_models.adapters.base import Adapter
from players.language_models.adapters.mapping import ReplyMap
from players.language_models.adapters.registry import ADAPTERS, CHAT
from players.language_models.words import normal


def check(spec: ModelSpec, case_set: CaseSet) -> ModelSpec:
    """The spec without the settings that it does not use, so that they make no other agent.

    Raises a `ValidationError` that is keyed by the form's field.
    """
    if not (kind := ADAPTERS.get(spec.adapter)):
        raise ValidationError({"adapter": f"Use one of: {', '.join(ADAPTERS)}."})
    if spec.threshold is not None and not 0 <= spec.threshold <= 1:
        raise ValidationError({"threshold": "The threshold is a number from 0 to 1."})
    reply_map, template = _checked_map(spec.reply_map, case_set), ""
    if "prompt" in kind.uses and spec.template.strip():
        try:
            template = templates.clean(spec.template)
        except ValueError as error:
            raise ValidationError({"prompt": str(error)}) from None
    game, spec = case_set.game, spec.model_copy(update={"template": template})
    if uses_moots_prompt(spec):
        may_search = game.offers_search(case_set) and spec.precedents is not False
        prompt = game.prompt.instructions(case_set, game.grading(case_set), may_search=may_search)
        unused: dict[str, object] = {"reply_map": {}, "reply_field": "", "threshold": None}
        return spec.model_copy(update={"prompt": prompt, "precedents": may_search, **unused})
    reads_policy = templates.uses(template, "policy") if template else kind.reads_policy
    used = {
        "prompt": "",
        "precedents": False,
        "reply_map": reply_map,
        "reply_field": spec.reply_field.strip() if template else "",
        "sampling": {name: value for name, value in spec.sampling.items() if name in kind.uses},
        "images": spec.images and "images" in kind.uses,
        "policy_version": spec.policy_version if reads_policy else None,
    }
    spec = spec.model_copy(update=used)
    adapter_for(spec, case_set).check()
    return spec


def uses_moots_prompt(spec: ModelSpec) -> bool:
    return spec.adapter == CHAT and not spec.template


def adapter_for(spec: ModelSpec, case_set: CaseSet) -> Adapter:
    game = case_set.game
    taxonomy, usual = game.taxonomy(case_set), game.prompt.harmless_verdict(case_set)
    reply_map = ReplyMap(taxonomy.labels, taxonomy.allowed, usual, spec.reply_map, game.join)
    return ADAPTERS[spec.adapter](spec, reply_map)


def _checked_map(given: dict[str, str], case_set: CaseSet) -> dict[str, str]:
    """With each verdict as the set writes it. It may be given as pages show it, too."""
    game = case_set.game
    taxonomy = game.taxonomy(case_set)
    by_name = {game.verdict_name(each): each for each in taxonomy.labels}
    checked: dict[str, tuple[str, str]] = {}
    for reply, label in given.items():
        verdict = taxonomy.read(label) or by_name.get(Taxonomy(tuple(by_name)).read(label))
        if not verdict or game.unknown_in(verdict):
            listed = ", ".join(taxonomy.labels)
            fault = f"This set has no {game.verdict_noun} “{label[:80]}”. Use one of: {listed}."
        elif not normal(reply):
            fault = f"Say which reply stands for “{verdict}”, as REPLY={verdict}."
        elif (first := checked.setdefault(normal(reply), (reply.strip(), verdict)))[1] != verdict:
            fault = f"The reply “{reply[:80]}” is mapped to both “{first[1]}” and “{verdict}”."
        else:
            continue
        raise ValidationError({"map": fault})
    return dict(sorted(checked.values()))
