import hashlib
import json
from collections.abc import Iterable
from typing import Any

from players.models import Player


def agent(*, name: str, identity: dict[str, Any]) -> Player:
    """The one player with this identity. A second identity with the same name gets a suffix."""
    fingerprint = hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()
    if known := Player.objects.filter(fingerprint=fingerprint).first():
        return known
    name = name[:190]
    if Player.objects.filter(name=name).exists():
        name = f"{name} #{fingerprint[:6]}"
    fields = {"kind": Player.Kind.AGENT, "name": name, "identity": identity}
    return Player.objects.get_or_create(fingerprint=fingerprint, defaults=fields)[0]


def record_adjustments(player: Player, adjustments: Iterable[str]) -> None:
    """Note how its requests had to differ from its settings. It stays the same agent."""
    known = player.identity.get("adjustments", [])
    if (together := sorted({*known, *adjustments})) != known:
        player.identity["adjustments"] = together
        player.save(update_fields=["identity"])
