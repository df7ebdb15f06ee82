"""What the two runs were given that differs: the policy's wording, the prompt and the settings."""

import json
from collections.abc import Iterator
from typing import Any

from players.agents import ModelSpec, model_of
from players.models import Player
from precedents import wording
from precedents.models import PolicyVersion
from research.pairs.loading import Pair, Side
from research.pairs.results import Change

# These are shown in other ways.
_NOT_SETTINGS = {"prompt", "template", "policy_version", "name", "sampling"}
_AS_USERS_KNOW_THEM = {"reply_map": "map", "reply_field": "field", "base_url": "endpoint"}


def versions_of(side: Side) -> list[PolicyVersion]:
    """Oldest first. There are several if the policy was published during a run that pinned none."""
    if side.evaluation and side.evaluation.policy_version:
        return [side.evaluation.policy_version]
    if side.run.player.source == Player.Source.IMPORT:  # It answered elsewhere.
        return []
    given = side.run.episodes.values("policy_version")
    return list(PolicyVersion.objects.filter(pk__in=given).order_by("pk"))


def changes(pair: Pair, earlier: list[PolicyVersion], later: list[PolicyVersion]) -> list[Change]:
    found = list(_in_wording(earlier[-1], later[-1])) if earlier and later else []
    first, second = model_of(pair.first.run.player), model_of(pair.second.run.player)
    if first and second:
        before, after = first.template or first.prompt, second.template or second.prompt
        found.append(Change(kind="prompt", name="Prompt", before=before, after=after))
        old, new = _settings(first), _settings(second)
        found += [
            Change(kind="setting", name=name, before=_text(old.get(name)), after=_text(value))
            for name, value in (dict.fromkeys(old) | new).items()
        ]
    return [each for each in found if each.before != each.after]


def _in_wording(earlier: PolicyVersion, later: PolicyVersion) -> Iterator[Change]:
    for section in wording.compare(earlier, later):
        was, now = section.before, section.after
        is_retitled = was.title != now.title
        before, after = (
            f"{each.title}\n{each.text}".strip() if is_retitled else each.text
            for each in (was, now)
        )
        yield Change(kind="wording", name=now.title or was.title, before=before, after=after)


def _settings(spec: ModelSpec) -> dict[str, Any]:
    given = spec.model_dump(exclude=_NOT_SETTINGS) | spec.sampling
    return {_AS_USERS_KNOW_THEM.get(name, name): value for name, value in given.items()}


def _text(value: Any) -> str:
    if value in (None, "", [], {}):
        return ""
    return (
        value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, sort_keys=True)
    )
