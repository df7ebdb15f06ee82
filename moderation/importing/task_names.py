"""The tasks, as a mapping, a set file and their messages name them."""

from collections.abc import Callable
from typing import Annotated

from pydantic import AfterValidator
from pydantic_core import PydanticKnownError

from moderation.games.base import Game
from moderation.games.registry import TASKS, all_games


def tasks_where(holds: Callable[[Game], bool]) -> list[str]:
    return sorted(game.name for game in all_games() if holds(game))


def _known(task: str) -> str:
    if task not in TASKS:
        *others, last = map(repr, sorted(TASKS))
        raise PydanticKnownError("literal_error", {"expected": f"{', '.join(others)} or {last}"})
    return task


TaskName = Annotated[str, AfterValidator(_known)]
DEFAULT_TASK = tasks_where(lambda game: game.has_own_labels)[0]
WITH_FIXED_VERDICTS = " and ".join(tasks_where(lambda game: not game.has_own_labels))
