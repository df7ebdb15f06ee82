"""How an imported rater is recognised from one file to the next, even after being erased."""

import hashlib
import re
from functools import lru_cache

from django.utils.crypto import salted_hmac

from moderation.models import CaseSet
from moderation.rules.taxonomy import folded

RUN_NAME = "imported"
# Three zeros could be a thousand.
_WHOLE_NUMBER = re.compile(r"([+-]?\d+)[.,]00?")
# Without the names that people also have.
_MODEL_NAME = re.compile(
    r"(?<![a-z])(?:(?:chat)?gpt|llama|gemini|mistral|qwen|deepseek|model|llm|bot|classifier|"
    r"(?:claude|gemma).*[0-9])s?(?![a-z])|模型|机器|機器"
)


def plain_id(cell: str) -> str:
    """A spreadsheet may have saved 1 as 1.0."""
    return whole[1] if (whole := _WHOLE_NUMBER.fullmatch(cell)) else cell


@lru_cache(4096)
def rater_key(name: str) -> str:
    return folded(plain_id(name))


def looks_like_a_model(name: str) -> bool:
    return bool(_MODEL_NAME.search(name.lower()))


def fingerprint(case_set: CaseSet, name: str) -> str:
    """By the set's row, since its slug can be changed and then used again."""
    return hashlib.sha256(f"imported/{case_set.pk}/{rater_key(name)}".encode()).hexdigest()


def keyed(value: str) -> str:
    """What is stored in place of an erased rater's fingerprint. A name can be tested against it
    only with the site's secret key, which is in no database or backup."""
    return salted_hmac("moot.erased-rater", value, algorithm="sha256").hexdigest()


def key_id() -> str:
    return keyed("")[:8]
