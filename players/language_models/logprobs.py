"""The probability of each possible answer, from the log-probabilities of a reply's tokens.

The server lists alternatives only along the reply that was written. So at each token of the answer,
an alternative counts for the answers that it could begin, and the shares are scaled to add up to 1.
"""

import json
import math
import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from players.language_models.reasoning import split_reasoning
from players.language_models.responses import Completion
from players.language_models.words import CLOSING, OPENING, Words, folded

REQUEST = {"logprobs": True, "top_logprobs": 10}
_NEGLIGIBLE = 0.02  # The most that a figure may be out by, for what the server did not say.
_END_OF_TURN = re.compile(r"<\|\w+\|>|<｜.+｜>|</s>|<eos>|<end_of_turn>")
_JSON_VALUE = r'\s*(?:"(?:[^"\\]|\\.)*"|[\w.+-]+)'


@dataclass(frozen=True)
class Chances:
    shares: dict[frozenset[str], float]  # A token such as "hate" can begin several answers.
    unlisted: float  # The most that an answer with no listed token can have.

    def of(self, answers: Iterable[str]) -> float | None:
        """That the answer is one of these. None where the tokens do not tell them from the rest."""
        these = set(answers)
        inside = sum(share for group, share in self.shares.items() if group <= these)
        outside = sum(share for group, share in self.shares.items() if not group & these)
        doubt = 1 - inside - outside + (0 if inside and outside else self.unlisted)
        return inside / (inside + outside) if doubt <= _NEGLIGIBLE else None


def chances(
    completion: Completion, given: str, answers: Iterable[str], *, field: str = ""
) -> Chances | None:
    """`given` is the answer that was read. None if the server gave nothing that can be trusted."""
    if not completion.tokens:
        return None
    try:
        return _chances(completion, given, Words(answers), field.rpartition(".")[2])
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        return None


def left_out(body: str) -> str:
    """A response's body without its log-probabilities, which are many times as long as the rest."""
    with suppress(ValueError, RecursionError, AttributeError, LookupError, TypeError):
        parsed = json.loads(body)
        if (choice := parsed["choices"][0]).get("logprobs"):
            choice["logprobs"] = "(left out)"
            return json.dumps(parsed, ensure_ascii=False).encode(errors="replace").decode()
    return body


def _chances(completion: Completion, given: str, words: Words, field: str) -> Chances | None:
    pieces = [_bytes_of(token) for token in completion.tokens]
    text = split_reasoning(completion.text)[1]
    place = _place_of(given, text, words, field)
    if place is None:
        return None
    start = _start_of(text[place:].encode(), b"".join(pieces).rstrip())

    shares: dict[frozenset[str], float] = defaultdict(float)
    written, end, reach, unlisted = b"", 0, 1.0, 0.0
    group = frozenset(words.forms.values())
    for piece, token in zip(pieces, completion.tokens, strict=True):
        if (end := end + len(piece)) <= start:
            continue
        own, others, smallest = _probabilities(token)
        lead = piece[: max(0, start + len(piece) - end)]  # A token can begin before the answer.
        rivals = [
            (_begun(written + other.removeprefix(lead), words), chance)
            for other, chance in others
            if other.startswith(lead)
        ]
        rivals = [(begun, chance) for begun, chance in rivals if begun]
        total = own + sum(chance for _, chance in rivals)
        for begun, chance in rivals:
            shares[begun] += reach * chance / total
        written += piece.removeprefix(lead)
        if _stem(written):
            unlisted = max(unlisted, reach * smallest / total)
            group = _begun(written, words, is_certain=True)
        reach *= own / total
        if len(group) <= 1:
            break
    shares[group] += reach
    return Chances(dict(shares), unlisted) if given in group else None


def _place_of(given: str, text: str, words: Words, field: str) -> int | None:
    """Where the answer starts in the text, with any quotation mark or space that leads it."""
    if field and (values := list(re.finditer(rf'"{re.escape(field)}"\s*:({_JSON_VALUE})', text))):
        places = [found.start(1) for found in values if words.read(found[1]) == given]
        return places[0] if len(places) == 1 else None  # One of two may be a quotation.
    for pattern in (r"^(.+)$", r"^[^:\n]{1,40}:(.+)$"):
        for found in re.finditer(pattern, text, re.MULTILINE):
            if words.read(found[1]) == given:
                return found.start(1)
    return None


def _start_of(rest: bytes, whole: bytes) -> int:
    """Where the rest of the text starts in the tokens, which may begin with reasoning.

    Ollama puts U+FFFD for each part of a character that was split, so only ASCII is compared.
    """
    if whole.endswith(rest):
        return len(whole) - len(rest)
    wanted = rest.decode("ascii", "ignore").encode()
    places = [place for place, byte in enumerate(whole) if byte < 128][-len(wanted) :]
    if rest[0] >= 128 or bytes(whole[place] for place in places) != wanted:
        raise ValueError("These are not the reply's tokens.")
    return places[0]


def _stem(written: bytes) -> str:
    return written.decode(errors="ignore").lstrip(OPENING)


def _begun(written: bytes, words: Words, *, is_certain: bool = False) -> frozenset[str]:
    """The answers that this is the whole of, or the start of."""
    stem = _stem(written)
    if not stem or (stem in {"I", "A"} and not is_certain and not words.read(stem)):
        return frozenset()  # Far more often, those two begin a sentence.
    if stem[-1] not in " _" and (bare := stem.rstrip(CLOSING + "}")) != stem and words.read(bare):
        return frozenset([words.read(bare)])
    start = folded(stem.rstrip(" "))
    return frozenset(answer for form, answer in words.forms.items() if form.startswith(start))


def _probabilities(token: Any) -> tuple[float, list[tuple[bytes, float]], float]:
    """That of the token, those of its alternatives, and the most that an unlisted one can have."""
    own = _probability(token)
    listed = [(_bytes_of(each), _probability(each)) for each in token["top_logprobs"]]
    smallest = min(chance for _, chance in listed)
    if same := [each for each in listed if each[0] == _bytes_of(token)]:
        listed.remove(min(same, key=lambda each: abs(each[1] - own)))
    others = [(piece, chance) for piece, chance in listed if chance]
    left = 1 - own - sum(chance for _, chance in others)
    # A server that reports them after greedy sampling gives every reply a probability of 1.
    if not own or not others or left < -0.01:
        raise ValueError("These are not a model's probabilities.")
    return own, others, max(0, min(smallest, left))


def _probability(token: Any) -> float:
    """OpenAI writes -9999 for "very unlikely", which comes to 0."""
    logprob = token["logprob"]
    if isinstance(logprob, bool) or not logprob <= 1e-4:  # Rounding can leave a certainty above 0.
        raise ValueError("This is not a log-probability.")
    return math.exp(min(logprob, 0))


def _bytes_of(token: Any) -> bytes:
    """A token can be a part of a character. Some servers leave in their tokenizer's marks."""
    if _END_OF_TURN.fullmatch(token["token"]):
        return b"\n"
    listed = token.get("bytes")
    piece = bytes(listed) if listed and isinstance(listed, list) else token["token"].encode()
    for mark, meaning in [("▁", b" "), ("Ġ", b" "), ("Ċ", b"\n")]:
        piece = piece.replace(mark.encode(), meaning)
    return piece
