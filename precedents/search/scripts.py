"""The scripts in which a space does not mark the end of each word, as `regex` character sets."""

WITHOUT_SPACES = r"\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
# Korean has spaces, but joins its particles to the word before them.
JOINING_WORDS = WITHOUT_SPACES + r"\p{Hangul}"
