"""Turn text in any script into the terms that search matches on."""

import threading
import unicodedata
from functools import lru_cache

import regex
import Stemmer

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}ー"
_PIECE = regex.compile(
    rf"[{_UNSPACED}]+|[[\p{{L}}\p{{N}}\p{{M}}]--[{_UNSPACED}]]+|\p{{Extended_Pictographic}}",
    regex.V1,
)
_ASCII_PIECE = regex.compile(r"[a-z0-9]+")
_IS_UNSPACED = regex.compile(rf"[{_UNSPACED}]")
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
_STOP_WORDS = frozenset(f"{_ENGLISH_STOP_WORDS} {_ARABIC_STOP_WORDS}".split())

_ENGLISH = Stemmer.Stemmer("english", 0)
_stemming = threading.Lock()  # A Snowball stemmer keeps state while it works on a word.


def terms(text: str) -> list[str]:
    if text.isascii():
        pieces = _ASCII_PIECE.findall(text.lower())
    else:
        bare = _OPTIONAL.sub("", unicodedata.normalize("NFKD", text).casefold())
        pieces = _PIECE.findall(unicodedata.normalize("NFC", bare))
    return [term for piece in pieces for term in _piece_terms(piece)]


@lru_cache(maxsize=100_000)
def _piece_terms(piece: str) -> tuple[str, ...]:
    if _IS_UNSPACED.match(piece):
        # Without spaces there are no words to cut at: characters match, and pairs rank higher.
        return (*piece, *(piece[i : i + 2] for i in range(len(piece) - 1)))
    piece = piece.translate(_ARABIC_SPELLINGS)
    if piece in _STOP_WORDS:
        return ()
    if _IS_ARABIC.match(piece):
        stem = _ARABIC_STEM.fullmatch(piece)
        return (stem[1] if stem else piece,)
    with _stemming:
        return (_ENGLISH.stemWord(piece),)
