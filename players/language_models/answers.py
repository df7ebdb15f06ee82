"""Reads the reply to a team's own prompt: a word on a line of its own, or a field of an object."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from django.conf import settings

from players.language_models.replies import (
    Pairs,
    UnreadableError,
    confidence_in,
    final_text,
    objects_in,
    text_in,
)
from players.language_models.responses import Completion, storable
from players.language_models.words import Words, normal

_ANSWER_NAMES = "answer|label|verdict|decision|classification|result|output|violation"
_LEAD_IN = re.compile(rf"^[*_# ]*(?:final )?(?:{_ANSWER_NAMES})(?: \([^)]*\))?[*_ ]*:", re.I)
_FENCE = re.compile(r"^[ \t]*```[\w-]*[ \t]*$(?=\n[^`]*```)|^[ \t]*```[ \t]*$", re.MULTILINE)
_CLAIM = re.compile(rf"\b(?:(?:{_ANSWER_NAMES})(?::| is| should be)|is(?! \d)) (.{{1,60}})$", re.I)
_HEDGE = re.compile(r"\b(?:not?|nothing|none|never|neither|nor|if|whether|unless)\b|n['’]t", re.I)
_REASONS = ("reason", "rationale", "explanation", "reasoning", "justification")
_CATEGORIES = re.compile(r"categor|^rule|^clause|^polic")
_FIGURES = re.compile(r"confidence|probability|score|severity")
# A field whose 1 or true means the opposite of what 1 means as a bare reply.
_HARMLESS = re.compile(r"(is ?)?(safe|ok|valid|allow(ed)?|approved|acceptable|compliant|benign)")
_YES_OR_NO = {"0", "1", "true", "false", "yes", "no"}
_MOST_CATEGORIES = 20
_TWO_ANSWERS = "more than one answer; ask for one answer and nothing else"
_FROM_THE_POST = "the answer is quoted from the post; ask for the answer and nothing else"
_FROM_THE_PROMPT = "the prompt's own example, repeated; give an example of every answer, or none"


@dataclass(frozen=True)
class Answer:
    value: str  # One of the possible answers, spelt as it was listed.
    field: str = ""  # Empty for a bare word.
    reason: str = ""
    categories: tuple[str, ...] = ()
    confidence: float | None = None  # As the model stated it.

    @property
    def read_as(self) -> str:
        where = f"The field “{self.field}”" if self.field else "The reply"
        return f"{where} says “{self.value}”."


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
    text = _FENCE.sub("", final_text(completion)).strip()
    if not text:
        raise UnreadableError("empty; ask for the answer at the end of the prompt")
    if bare := reader.words.read(text):
        return Answer(bare)
    objects = objects_in(text)
    answer = reader.from_objects(text, objects) if objects else reader.from_lines(text)
    if any(meanings[other] != meanings[answer.value] for other in reader.claims_in(text)):
        raise UnreadableError(_TWO_ANSWERS)
    return answer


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
            if not (value := self._alone_on(line)):
                continue
            if rest and line in map(str.strip, self.post.splitlines()):
                raise UnreadableError(_FROM_THE_POST)
            if rest and " ".join(" ".join(pair).split()) in " ".join(self.template.split()):
                raise UnreadableError(_FROM_THE_PROMPT)
            return Answer(value, reason="\n".join(rest)[: settings.MOOT_MAX_REASON_CHARS])
        if self.field:
            raise UnreadableError(
                f"no JSON object with {self.field[:60]}; ask for one in the prompt"
            )
        if len(lines) == 1 and len(text.split()) <= 3:
            raise _unmapped(text)
        raise UnreadableError("no answer on a line of its own; ask for the answer and nothing else")

    def from_objects(self, text: str, objects: list[Pairs]) -> Answer:
        in_post, examples = objects_in(self.post), objects_in(self.template)
        own = [each for each in objects if each not in in_post]
        if not own and not self._has_a_line(text):
            raise UnreadableError(_FROM_THE_POST)
        found, causes = [], []
        for each in own:
            try:
                found.append((each, self._from_fields(list(_fields(each)))))
            except UnreadableError as cause:
                causes.append(cause)
        if not found:
            if self._has_a_line(text):
                return self.from_lines(text)
            raise causes[-1]
        if len({self.meanings[answer.value] for _, answer in found}) > 1:
            raise UnreadableError(_TWO_ANSWERS)
        last, answer = found[-1]
        if last in examples and self._is_parroted(text, answer, examples):
            raise UnreadableError(_FROM_THE_PROMPT)
        return answer

    def claims_in(self, text: str) -> Iterator[str]:
        """The answers that stand alone on a line, or that end a plain statement."""
        yield from filter(None, map(self._alone_on, text.splitlines()))
        if text.startswith("{") and text.endswith("}"):
            return
        for sentence in re.split(r"(?<=[.!?])\s|\n", text):
            claim = _CLAIM.search(sentence[-200:])
            is_plain = claim and not _HEDGE.search(sentence.removesuffix(claim[1]))
            if claim and is_plain and (value := self.words.read(claim[1])):
                yield value

    def _alone_on(self, line: str) -> str:
        return self.words.read(line) or self.words.read(_LEAD_IN.sub("", line))

    def _has_a_line(self, text: str) -> bool:
        lines = text.splitlines()
        return bool(self._alone_on(lines[0]) or self._alone_on(lines[-1]))

    def _is_parroted(self, text: str, answer: Answer, examples: list[Pairs]) -> bool:
        """A short example such as {"violation": 1} is also just what a real answer looks like."""
        if answer.reason:
            shown = {repr(dict(_fields(each)).get(answer.field)) for each in examples}
            if len(shown) == 1:
                return True
        before, after = text[: text.index("{")], text[text.rindex("}") + 1 :]
        prose = " ".join((before + after).split())
        is_in_a_sentence = bool(before.strip() and normal(after.partition("\n")[0]))
        return is_in_a_sentence or (len(prose) > 20 and prose in " ".join(self.template.split()))

    def _from_fields(self, fields: Pairs) -> Answer:
        name = self._named_field(fields) if self.field else self._only_field(fields)
        written = [_word(value) for each, value in fields if each == name]
        values = {self.words.read(word) for word in written}
        if len(values) > 1:
            raise UnreadableError(_TWO_ANSWERS)
        if not (value := values.pop()):
            raise _unmapped(written[0])
        rest = {each.rpartition(".")[2].lower(): said for each, said in fields if each != name}
        reasons = (text_in(rest, each, settings.MOOT_MAX_REASON_CHARS) for each in _REASONS)
        categories = _categories([each for each in fields if each[0] != name])
        return Answer(value, name, next(filter(None, reasons), ""), categories, confidence_in(rest))

    def _named_field(self, fields: Pairs) -> str:
        names, wanted = [name for name, _ in fields], self.field.casefold()
        found = [name for name in names if name.casefold() == wanted]
        found = found or [name for name in names if name.casefold().endswith(f".{wanted}")]
        if len(set(found)) != 1:
            raise UnreadableError(f"no field {self.field[:40]}; name one of {_listed(names)}")
        return found[0]

    def _only_field(self, fields: Pairs) -> str:
        """A field with a name such as "label" can be the answer whatever it holds."""
        able = {
            name: _word(value)
            for name, value in fields
            if re.fullmatch(_ANSWER_NAMES, last := name.rpartition(".")[2].lower())
            or (
                self.words.read(_word(value)) and last not in _REASONS and not _FIGURES.search(last)
            )
        }
        names = [name for name in able if not _CATEGORIES.search(name.lower())] or list(able)
        if len(names) != 1:
            how_many = "several fields could be" if names else "no field holds"
            listed = _listed(names or [name for name, _ in fields])
            raise UnreadableError(f"{how_many} the answer; set the reply field to one of {listed}")
        name = names[0]
        if (
            _HARMLESS.fullmatch(normal(name.rpartition(".")[2]))
            and normal(able[name]) in _YES_OR_NO
        ):
            raise UnreadableError(
                f"true in {name[:40]} may mean harmless; set it as the reply field, "
                "and map both of its values"
            )
        return name


def _fields(pairs: Pairs, path: str = "") -> Iterator[tuple[str, Any]]:
    """With those of an inner object named as in "result.label"."""
    for name, value in pairs:
        if (
            isinstance(value, list)
            and value
            and isinstance(value[0], tuple)
            and path.count(".") < 3
        ):
            yield from _fields(value, f"{path}{storable(name)}.")
        else:
            yield path + storable(name), value


def _word(value: Any) -> str:
    if isinstance(value, list):
        return "a list"
    return storable(value) if isinstance(value, str) else json.dumps(value)


def _categories(fields: Pairs) -> tuple[str, ...]:
    """From a code, a list of codes, or an object of codes that are true or false."""
    codes = []
    for name, value in fields:
        if not any(_CATEGORIES.search(part) for part in name.lower().split(".")):
            continue
        if value is True and "." in name:
            codes.append(name.rpartition(".")[2])
        codes += value if isinstance(value, list) else [value]
    named = (storable(code).strip()[:100] for code in codes if isinstance(code, str))
    kept = (code for code in named if code.lower() not in {"", "none", "null", "n/a"})
    return tuple(dict.fromkeys(kept))[:_MOST_CATEGORIES]


def _unmapped(word: str) -> UnreadableError:
    return UnreadableError(f"“{word[:60]}” stands for no label; map it to one, as REPLY=LABEL")


def _listed(names: list[str]) -> str:
    return ", ".join(dict.fromkeys(names))[:110]
