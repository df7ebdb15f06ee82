"""What every adapter is given, and what it gives back."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from django.core.exceptions import ValidationError

from players.agents import ModelSpec
from players.language_models import logprobs
from players.language_models.adapters.mapping import SAFE, UNSAFE, ReplyMap
from players.language_models.client import Exchange, chat_exchange
from players.language_models.replies import UnreadableError
from players.language_models.responses import CallError, Completion
from players.language_models.words import normal

Send = Callable[[Exchange], Awaitable[Completion]]
_ROLES, _OPENING = ("user", "assistant"), "(The conversation begins.)"


@dataclass(frozen=True)
class Post:
    text: str
    context: str  # What else a moderator is shown of it, as lines of text.
    policy: str
    verdicts: Sequence[str]  # Those that are offered on it.
    image_url: str | None = None
    thread: Sequence[tuple[str, str]] = ()  # The author and the text of each earlier message.


@dataclass(frozen=True)
class Reading:
    verdict: str
    reason: str
    read_as: str  # How the reply led to the verdict, as a sentence.
    score: float | None = None  # That the post needs action.
    confidence: float | None = None
    confidence_kind: str = ""
    categories: Sequence[str] = ()


class Adapter:
    """One is made for each run. The defaults suit a guard model at a chat endpoint."""

    title: ClassVar[str]
    reads_policy: ClassVar[bool] = False
    # Of the form's fields. A setting that is not used is no part of the agent.
    uses: ClassVar[frozenset[str]] = frozenset({"map", "threshold", "temperature", "max_tokens"})
    replies: ClassVar[Sequence[str]] = (SAFE, UNSAFE)  # All that can be mapped.

    def __init__(self, spec: ModelSpec, reply_map: ReplyMap) -> None:
        self.spec, self.map = spec, reply_map

    def check(self) -> None:
        """Refuses a map with which it cannot play the set."""
        for reply in self.map.given:
            if normal(reply) not in map(normal, self.replies):
                raise self.refusal(
                    f"{self.title} never answers “{reply}”. It answers: {', '.join(self.replies)}."
                )
        if self.map.join:
            harms = [each for each in self.replies if each != SAFE]
            if self.map.for_categories(harms) in {"", self.map.safe}:
                raise self.refusal(
                    f"Map at least one of these replies to a label, as REPLY=LABEL: "
                    f"{', '.join(harms)}. The labels are: {', '.join(self.map.verdicts)}."
                )
            return
        needed = {SAFE: self.map.safe, UNSAFE: self.map.unsafe}
        if missing := [f"{reply}=LABEL" for reply, verdict in needed.items() if not verdict]:
            raise self.refusal(
                f"{self.title} answers safe or unsafe, so map {' and '.join(missing)}, where "
                f"LABEL is one of: {', '.join(self.map.verdicts)}."
            )
        if {self.map.unsafe, *self.map.given.values()} == {self.map.safe}:
            raise self.refusal(f"With this map, every post would get “{self.map.safe}”.")

    def messages(self, post: Post) -> list[dict[str, Any]]:
        """A guard judges the last turn of a chat, whose turns must alternate from the user's."""
        # Its template writes the turns as lines, so each earlier message is kept to one.
        said = [" ".join(f"{by}: {text}".removeprefix(": ").split()) for by, text in post.thread]
        said = [_OPENING] * (len(said) % 2) + said + [post.text]
        turns = [{"role": _ROLES[at % 2], "content": text} for at, text in enumerate(said)]
        return with_image(turns, post.image_url)

    async def ask(self, send: Send, post: Post) -> Completion:
        return await send(chat_exchange(self.spec, self.messages(post), **logprobs.REQUEST))

    def read(self, completion: Completion, post: Post) -> Reading:
        """Raises `UnreadableError`, or a fatal `CallError` if the settings cannot work."""
        raise NotImplementedError

    @classmethod
    def recognises(cls, reply: str) -> bool:
        """Whether this is an answer of its kind, given to another adapter."""
        return False

    def weigh(
        self, completion: Completion, given: str, verdicts: Mapping[str, str], *, field: str = ""
    ) -> tuple[str, float | None, float | None]:
        """The verdict, the score and the confidence, for a model that answers in a word.

        `verdicts` has one for each word. Under a threshold, the score overrules the word `given`.
        """
        chances = logprobs.chances(completion, given, verdicts, field=field)

        def chance(accepts: Callable[[str], bool]) -> float | None:
            words = [word for word in verdicts if accepts(verdicts[word])]
            return chances.of(words) if chances else None

        acts, verdict = self.map.needs_action, verdicts[given]
        score = chance(acts) if self.map.allowed or self.map.safe else None
        if self.spec.threshold is not None:
            if not completion.tokens:
                raise no_score_error("log-probabilities")
            if score is None:
                raise UnreadableError("its log-probabilities give no score for the threshold")
            if (is_flagged := score >= self.spec.threshold) != acts(verdict):
                sided = [each for each in verdicts.values() if acts(each) == is_flagged]
                verdict = max(sided or [verdict], key=lambda each: chance(each.__eq__) or 0)
        return verdict, score, chance(verdict.__eq__)

    def guard_reading(
        self,
        completion: Completion,
        given: str,
        verdicts: Mapping[str, str],
        categories: Mapping[str, str],
    ) -> Reading:
        """`categories` has the words in which to show each code."""
        verdict, score, confidence = self.weigh(completion, given, verdicts)
        said = given + (f": {', '.join(categories.values())}" if categories else "")
        reason = f"{self.title} answered {said}." + self.score_in_words(score)
        if not verdict:  # To give it no label would say that it needs no action.
            code = next(iter(categories), UNSAFE)[:60]
            raise UnreadableError(
                f"flagged, but for nothing that stands for a label; map {code}=LABEL, or "
                f"{code}={self.map.safe} to allow such posts"
            )
        read_as = f"{reason} That is read as {verdict}."
        if self.map.join and (not all(verdicts.values()) or self.map.needs_action(verdict)):
            confidence = None  # The tokens tell how sure it is of harm, and not of which.
        return Reading(verdict, reason, read_as, score, confidence, "logprobs", list(categories))

    def score_in_words(self, score: float | None) -> str:
        """Pages show the score beside the reason, which names it only where it decided."""
        if score is None or (threshold := self.spec.threshold) is None:
            return ""
        side = "under" if score < threshold else "at or over"
        return f" Its score is {score:.3g}, {side} the threshold of {threshold:g}."

    @staticmethod
    def refusal(message: str, field: str = "map") -> ValidationError:
        return ValidationError({field: message})


def no_score_error(missing: str) -> CallError:
    cause = f"The server gives no {missing}, which a threshold needs. Leave the threshold out."
    return CallError(cause, fatal=True)


def with_image(messages: list[dict[str, Any]], url: str | None) -> list[dict[str, Any]]:
    if not url:
        return messages
    *earlier, last = messages
    return [*earlier, {**last, "content": parts(last["content"], url)}]


def parts(text: str, image_url: str) -> list[dict[str, Any]]:
    return [{"type": "text", "text": text}, {"type": "image_url", "image_url": {"url": image_url}}]


def as_score(value: object) -> float:
    """Raises `ValueError` for what is no number from 0 to 1."""
    if isinstance(value, bool) or not (isinstance(value, int | float) and 0 <= value <= 1):
        raise ValueError(value)
    return float(value)
