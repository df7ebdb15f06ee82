"""Turn text in any script into the terms that search matches on."""

import threading
import unicodedata
from collections.abc import Iterable
from itertools import chain

import regex
import Stemmer

from precedents.search.scripts import JOINING_WORDS

_LETTER = r"[\p{L}\p{N}\p{M}]"
_WORD = regex.compile(
    rf"[{_LETTER}&&[{JOINING_WORDS}]]+|[{_LETTER}--[{JOINING_WORDS}]]+|\p{{Extended_Pictographic}}",
    regex.V1,
)
_ASCII_FOLDING = {code: chr(code).lower() if chr(code).isalnum() else " " for code in range(128)}
_IS_UNSPACED = regex.compile(rf"[{JOINING_WORDS}]")
_IS_ARABIC = regex.compile(r"\p{Arabic}")
# What writers add or leave out at will: accents, Arabic vowel signs and the stretching stroke,
# emoji variation selectors, and invisible formatting characters.
_OPTIONAL = regex.compile(r"[\u0300-\u036f\u064b-\u065f\u0670\u0640\ufe0e\ufe0f\p{Cf}]")
# Light stemming: "and", the article and the common endings come off. Snowball's Arabic stemmer
# gives a noun different stems with and without the article, so "refugees" misses "the refugees".
_ARABIC_STEM = regex.compile(r"و?(?:[بكف]?ال|لل)?(.{3,}?)(?:ها|ان|ات|ون|ين|ه|ي)*")
_ARABIC_SPELLINGS = str.maketrans("ىة", "يه")
_ENGLISH_STOP_WORDS = (
    "a an and are as at be but by for if in into is it no not of on or s such t that the their "
    "then there these they this to was will with"
)
_ARABIC_STOP_WORDS = "في من علي الي عن ان هذا"
STOP_WORDS = frozenset(f"{_ENGLISH_STOP_WORDS} {_ARABIC_STOP_WORDS}".split())
# Snowball knows only the American endings, and gives "dehumanise" and "dehumanize" different stems.
_BRITISH_ISE = regex.compile(r"(?<=\w{3}[iy])s(?=(?:e[sd]?|ely|ers?|ing(?:ly)?|ations?|ements?)$)")
_BRITISH_OUR = regex.compile(r"(?<=\w{3}o)u(?=r)")

_ENGLISH = Stemmer.Stemmer("english", 0)
_stemming = threading.Lock()  # A Snowball stemmer keeps state while it works on a word.


def words(text: str) -> list[str]:
    """In lower case and without accents. A run of a script without spaces is one word."""
    if text.isascii():  # Several times as fast as the pattern.
        return text.translate(_ASCII_FOLDING).split()
    bare = _OPTIONAL.sub("", unicodedata.normalize("NFKD", text).casefold())
    return _WORD.findall(unicodedata.normalize("NFC", bare))


def terms(written: Iterable[str]) -> list[str]:
    """Of those words, in order and with stop words, so that a phrase can be found among them."""
    return list(chain.from_iterable(map(terms_of_word, written)))


def terms_of_word(word: str) -> tuple[str, ...]:
    if _IS_UNSPACED.match(word):
        # Without spaces there are no words to cut at: characters match, and pairs rank higher.
        ends = range(1, len(word) + 1)
        return tuple(word[end - size : end] for end in ends for size in (2, 1) if size <= end)
    word = word.translate(_ARABIC_SPELLINGS)
    if word in STOP_WORDS:
        return (word,)
    if _IS_ARABIC.match(word):
        stem = _ARABIC_STEM.fullmatch(word)
        return (stem[1] if stem else word,)
    with _stemming:
        return (_ENGLISH.stemWord(_BRITISH_OUR.sub("", _BRITISH_ISE.sub("z", word))),)


class TermsByWord(dict[str, tuple[str, ...]]):
    """Stems each word once."""

    def __missing__(self, word: str) -> tuple[str, ...]:
        self[word] = terms_of_word(word)
        return self[word]
