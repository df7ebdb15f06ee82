"""The one list of tasks.

A game is imported when it is first asked for, so any module may import this one, even the models.
A module that a game imports must not ask for a game while it is itself being imported.
"""

from collections.abc import Collection
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

from django.utils.module_loading import import_string

if TYPE_CHECKING:
    from moderation.games.base import Game

# The name is stored with each set, and is the task's address at the gateway.
TASKS = {
    "review": "moderation.games.review.game.Review",
    "triage": "moderation.games.triage.game.Triage",
    "label": "moderation.games.label.game.Label",
}


@cache
def game_of(task: str) -> "Game":
    if task not in TASKS:
        raise LookupError(f"There is no task {task!r}. The tasks are: {', '.join(TASKS)}.")
    game: type[Game] = import_string(TASKS[task])
    return game(task)


def all_games() -> list["Game"]:
    return [game_of(task) for task in TASKS]


def verdict_name(verdict: str, labels: Collection[str] = ()) -> str:
    """For a verdict of any task. One of a team's own `labels` is shown as it is written."""
    named = (game.verdict_names[verdict] for game in all_games() if verdict in game.verdict_names)
    return verdict if verdict in labels else next(named, verdict)


def task_choices() -> list[tuple[str, str]]:
    """Imports no game, since Django reads a field's choices while models are loading."""
    return [(task, task.capitalize()) for task in TASKS]


def template_dirs() -> list[str]:
    """For the settings. A task's templates are in its own folder."""
    return [str(files(path.rsplit(".", 2)[0]) / "templates") for path in TASKS.values()]
