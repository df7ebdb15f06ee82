"""The texts that a stored simulation reads its posts from."""

import hashlib
from functools import cache, lru_cache
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ValidationError

from simulation.engine.texts import Bank, BankError, Texts, generated
from simulation.models import TextBank


def current_bank() -> str | None:
    """The digest of the stored copy of MOOT_TEXT_BANK, or None for the generator."""
    if not settings.MOOT_TEXT_BANK:
        return None
    try:
        digest, content = _read(settings.MOOT_TEXT_BANK)
    except BankError as error:
        raise ValidationError(f"MOOT_TEXT_BANK cannot be used. {error}") from None
    if not TextBank.objects.filter(pk=digest).exists():
        TextBank.objects.bulk_create([TextBank(digest, content)], ignore_conflicts=True)
    return digest


@lru_cache(maxsize=4)
def texts_of(digest: str | None) -> Texts:
    if not digest:
        return generated()
    return Bank.from_bytes(bytes(TextBank.objects.get(pk=digest).content))


@cache
def _read(folder: str) -> tuple[str, bytes]:
    content = Bank.read(Path(folder).expanduser()).to_bytes()
    return hashlib.sha256(content).hexdigest(), content
