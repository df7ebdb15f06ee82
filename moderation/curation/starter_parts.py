"""The parts of the starter library. Every command asks if any is left for `starter` to load."""

from pathlib import Path

from django.conf import settings

from moderation.games.registry import TASKS
from moderation.models import StarterLoad

SYNONYMS = "starter-synonyms"


def pending() -> list[str]:
    loaded = set(StarterLoad.objects.values_list("name", flat=True))
    return [name for name in (*sets(), SYNONYMS) if name not in loaded]


def sets() -> list[str]:
    """A task has a starter set if the library has a folder with its name."""
    return [f"starter-{task}" for task in TASKS if folder_of(task).is_dir()]


def folder_of(name: str) -> Path:
    return settings.MOOT_FIXTURES_DIR / "starter" / name.removeprefix("starter-")
