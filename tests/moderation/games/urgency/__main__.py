"""The `moot` command, with one more line in the registry."""

from moderation.games.registry import TASKS
from moot.cli import main

TASKS["urgency"] = "tests.moderation.games.urgency.game.Urgency"
main()
