"""The tasks, as a mapping, a set file and their messages name them."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal

from moderation.games.base import Game
from moderation.games.registry import TASKS, all_games

if TYPE_CHECKING:
    TaskName = str
else:
    TaskName = Literal[tuple(sorted(TASKS))]


def tasks_where(holds: Callable[[Game], bool]) -> list[str]:
    return sorted(game.name for game in all_games() if holds(game))


DEFAULT_TASK = tasks_where(lambda game: game.has_own_labels)[0]
WITH_FIXED_VERDICTS = " and ".join(tasks_where(lambda game: not game.has_own_labels))
