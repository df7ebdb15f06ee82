"""Stops a run in which no reply can be read, before a whole set has been paid for."""

import asyncio
import json

from moderation.games.moves import Move
from moderation.models import Decision
from moderation.rules.errors import ErrorKind
from moderation.splits import Split, split_of
from moot.lib.terminal import printable
from research.evaluations.agents import Agent, Turn
from research.models import Evaluation

MOST_INVALID = 10
_SHOWN_CHARS = 300
_POLL_SECONDS = 0.02


class InvalidStart:
    """Counts invalid replies until the run has a valid one. A resumed run gets ten more."""

    def __init__(self, evaluation: Evaluation, agent: Agent) -> None:
        decided = Decision.objects.filter(episode__run=evaluation.pk)
        unanswered = [ErrorKind.INVALID.value, ErrorKind.BLOCKED.value]
        self._any_valid = decided.exclude(error__in=unanswered).exists()
        self._earlier = decided.filter(error=ErrorKind.INVALID.value).count()
        self._agent, self._is_test = agent, evaluation.split == Split.TEST
        self._invalid = self._asked = 0
        self._example = self._advice = ""

    async def wait_to_ask(self) -> None:
        """However many calls may run at once, none is made that could be the eleventh."""
        while not self._any_valid and self._invalid + self._asked >= MOST_INVALID:
            await asyncio.sleep(_POLL_SECONDS)
        self._asked += 1

    def count(self, turn: Turn, move: Move | None) -> None:
        """A failed call and a blocked post are not replies, and count neither way."""
        self._asked -= 1
        if self._any_valid or not move or turn.blocked:
            return
        if not (turn.call and move.decision and move.decision.error == ErrorKind.INVALID):
            self._any_valid = True
            return
        self._invalid += 1
        self._advice = self._advice or self._agent.advice(turn)
        # A reply can repeat its post, which neither the test split nor a cover may give away.
        episode = move.episode
        if self._is_test or any(post.get("sensitive") for post in episode.revision.posts):
            return
        if not self._example or split_of(episode.case.key) == Split.TUNE:
            reply = turn.call.get("reply", "").strip()
            shown = reply[:_SHOWN_CHARS] + "…" * (len(reply) > _SHOWN_CHARS)
            said = json.dumps(shown, ensure_ascii=False) if reply else "nothing"
            self._example, self._advice = f"The model said {said}.", self._agent.advice(turn)

    @property
    def must_stop(self) -> bool:
        return not self._any_valid and self._invalid >= MOST_INVALID

    @property
    def cause(self) -> str:
        """Empty unless every reply so far was invalid."""
        if self._any_valid or not (count := self._earlier + self._invalid):
            return ""
        replies = "The only reply was" if count == 1 else f"The first {count} replies were all"
        example = self._example or "Try on 3 (--try) shows what the model says."
        return printable(f"{replies} invalid. {example} {self._advice}".strip())
