"""Reads the reply to a team's own prompt: a word on a line of its own, or a field of an object."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from django.conf import settings

from players.language_models.replies import (
    Pairs,
    UnreadableError,
    final_text,
    objects_in,
)
from players.language_models.reply_fields import (
    ANSWER_NAMES,
    TWO_ANSWERS,
    Answer,
    answer_among,
    fields_of,
    unmapped,
)
from players.language_models.responses import Completion
from players.language_models.words import Words, normal

_LEAD_IN = re.compile(rf"^[*_# ]*(?:final )?(?:{ANSWER_NAMES})(?: \([^)]*\))?[*_ ]*:", re.I)
FENCE = re.compile(r"^[ \t]*```[\w-]*[ \t]*$(?=\n[^`]*```)|^[ \t]*```[ \t]*$", re.MULTILINE)
_CLAIM = re.compile(rf"\b(?:(?:{ANSWER_NAMES})(?::| is| should be)|is(?! \d)) (.{{1,60}})$", re.I)
_HEDGE = re.compile(r"\b(?:not?|nothing|none|never|neither|nor|if|whether|unless)\b|n['’]t", re.I)
_NEGATES_THE_NEXT = re.compile(r"(?:\b(?:not|non|never)|n['’]t)[-:]?$", re.I)
# "No, the post is not hateful." In "No, I cannot help" and "Yes, of course!", it answers nothing.
_YES_OR_NO = re.compile(r"(yes|no)[,.:] +((?:the|this|that|it)\b.*)", re.I | re.DOTALL)
FROM_THE_POST = "the answer is quoted from the post; ask for the answer and nothing else"
FROM_THE_PROMPT = "the prompt's own example, repeated; give an example of every answer, or none"


def read(
    completion: Completion,
    answers: Iterable[str],
    *,
    field: str = "",
    post: str = "",
    template: str = "",
) -> Answer:
    """Raises `UnreadableError`, which says what to change.

    Where `answers` maps each to its verdict, two that mean the same do not contradict each other.
    """
    meanings = dict(answers) if isinstance(answers, Mapping) else {each: each for each in answers}
    reader = _Reader(Words(meanings), meanings, field, post, template)
    if _is_the_one_token_asked_for(completion, meanings):
        return Answer(completion.text.strip())
    text = FENCE.sub("", final_text(completion)).strip()
    if not text:
        raise UnreadableError("empty; ask for the answer at the end of the prompt")
    if bare := reader.words.read(text):
        return Answer(bare)
    objects = objects_in(text)
    answer = reader.from_objects(text, objects) if objects else reader.from_lines(text)
    if any(meanings[other] != meanings[answer.value] for other in reader.claims_in(text)):
        raise UnreadableError(TWO_ANSWERS)
    return answer


def _is_the_one_token_asked_for(completion: Completion, answers: Iterable[str]) -> bool:
    """CoPE is run with a limit of one token, so its whole answer is reported as cut off."""
    digit = completion.text.strip()
    return (
        (completion.finish_reason, completion.completion_tokens) == ("length", 1)
        and digit in {"0", "1"}
        and [each for each in answers if each.startswith(digit)] == [digit]
    )


@dataclass(frozen=True)
class _Reader:
    words: Words
    meanings: dict[str, str]
    field: str
    post: str
    template: str

    def from_lines(self, text: str) -> Answer:
        lines = [line.strip() for line in text.splitlines() if line.strip()]
        for line, rest, pair in [
            (lines[0], lines[1:], lines[:2]),
            (lines[-1], lines[:-1], lines[-2:]),
        ]:
            if not (value := self._alone_on(line)) or _NEGATES_THE_NEXT.search(pair[0][-10:]):
                continue
            if rest and line in map(str.strip, self.post.splitlines()):
                raise UnreadableError(FROM_THE_POST)
            if rest and " ".join(" ".join(pair).split()) in " ".join(self.template.split()):
                raise UnreadableError(FROM_THE_PROMPT)
            return Answer(value, reason="\n".join(rest)[: settings.MOOT_MAX_REASON_CHARS])
        if self.field:
            raise UnreadableError(
                f"no JSON object with {self.field[:60]}; ask for one in the prompt"
            )
        opening = _YES_OR_NO.fullmatch(text)
        is_asked_for = {"yes", "no"} <= set(re.findall(r"\w+", self.template.lower()))
        if opening and is_asked_for and (value := self.words.read(opening[1])):
            if lines[0] in self.post:
                raise UnreadableError(FROM_THE_POST)
            return Answer(value, reason=opening[2][: settings.MOOT_MAX_REASON_CHARS])
        if len(lines) == 1 and len(text.split()) <= 3:
            raise unmapped(text)
        raise UnreadableError("no answer on a line of its own; ask for the answer and nothing else")

    def from_objects(self, text: str, objects: list[Pairs]) -> Answer:
        in_post, examples = objects_in(self.post), objects_in(self.template)
        own = [each for each in objects if each not in in_post]
        if not own and not self._has_a_line(text):
            raise UnreadableError(FROM_THE_POST)
        found, causes = [], []
        for each in own:
            try:
                found.append((each, answer_among(each, self.words, self.field)))
            except UnreadableError as cause:
                causes.append(cause)
        if not found:
            if self._has_a_line(text):
                return self.from_lines(text)
            raise causes[-1]
        if len({self.meanings[answer.value] for _, answer in found}) > 1:
            raise UnreadableError(TWO_ANSWERS)
        last, answer = found[-1]
        if last in examples and is_parroted(text, answer, examples, self.template):
            raise UnreadableError(FROM_THE_PROMPT)
        return answer

    def claims_in(self, text: str) -> Iterator[str]:
        """The answers that stand alone on a line, or that end a plain statement."""
        yield from filter(None, map(self._alone_on, text.splitlines()))
        if text.startswith("{") and text.endswith("}"):
            return
        for sentence in re.split(r"(?<=[.!?])\s|\n", text):
            sentence = opening[2] if (opening := _YES_OR_NO.match(sentence)) else sentence
            claim = _CLAIM.search(sentence[-200:])
            is_plain = claim and not _HEDGE.search(sentence.removesuffix(claim[1]))
            if claim and is_plain and (value := self.words.read(claim[1])):
                yield value

    def _alone_on(self, line: str) -> str:
        return self.words.read(line) or self.words.read(_LEAD_IN.sub("", line))

    def _has_a_line(self, text: str) -> bool:
        lines = text.splitlines()
        return bool(self._alone_on(lines[0]) or self._alone_on(lines[-1]))


def is_parroted(text: str, answer: Answer, examples: list[Pairs], template: str) -> bool:
    """A short example such as {"violation": 1} is also just what a real answer looks like."""
    if answer.reason:
        shown = {repr(dict(fields_of(each)).get(answer.field)) for each in examples}
        if len(shown) == 1:
            return True
    before, after = text[: text.index("{")], text[text.rindex("}") + 1 :]
    prose = " ".join((before + after).split())
    is_in_a_sentence = bool(before.strip() and normal(after.partition("\n")[0]))
    return is_in_a_sentence or (len(prose) > 20 and prose in " ".join(template.split()))
