"""Tells which of the possible answers a word is. Only a whole answer matches."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

# Markdown, quotation marks, brackets and full stops. A sign, "?" or "~~" changes the meaning.
OPENING = "*_`#\"'“‘«([<「 \t\r\n"
CLOSING = "*_`\"'”’»)]>」.,;:!。！ \t\r\n"
_TAGGED = re.compile(r"<(\w+)>(.*)</\1>")
_WHOLE_NUMBER = re.compile(r"(-?\d+)\.0+")
_BOOLEANS = {"true": ("1", "yes"), "false": ("0", "no")}


def folded(text: str) -> str:
    """The same in any case, and with a space, "-" or "_" between its words."""
    text = unicodedata.normalize("NFKC", text).casefold()
    return re.sub(r"(?<=\S)[\s_\-‐]+", " ", text)


def normal(word: str) -> str:
    """Folded, and without what a writer puts round a one-word answer."""
    word = word.strip().removeprefix("- ")
    word = tagged[2] if (tagged := _TAGGED.fullmatch(word)) else word
    word = folded(word.lstrip(OPENING).rstrip(CLOSING))
    return whole[1] if (whole := _WHOLE_NUMBER.fullmatch(word)) else word


class Words:
    def __init__(self, answers: Iterable[str]) -> None:
        self._exact = {answer.casefold(): answer for answer in answers}
        counts = Counter(map(normal, self._exact))
        # Each answer by its normal form, but for a form that two share, as "spam" and "spam!" do.
        self.forms = {
            form: answer
            for answer in self._exact.values()
            if (form := normal(answer)) and counts[form] == 1
        }
        for boolean, others in _BOOLEANS.items():
            if same := [self.forms[other] for other in others if other in self.forms]:
                self.forms.setdefault(boolean, same[0])

    def read(self, word: str) -> str:
        """The answer as it was listed, or nothing."""
        return self._exact.get(word.strip().casefold()) or self.forms.get(normal(word), "")
