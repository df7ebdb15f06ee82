"""The limits on an imported file. Each refusal names its setting."""

from django.conf import settings
from django.core.exceptions import ValidationError

_POSTS_IN_A_ROW = 20


def too_large(subject: str = "The file") -> str:
    limit = settings.MOOT_MAX_IMPORT_BYTES
    size = f"{limit // 10**6:,} MB" if limit % 10**6 == 0 else f"{limit:,} bytes"
    return f"{subject} is larger than {size} (MOOT_MAX_IMPORT_BYTES). Split it into several."


def check_size(size: int, subject: str = "The file") -> None:
    if size > settings.MOOT_MAX_IMPORT_BYTES:
        raise ValidationError(too_large(subject))


def check_rows(count: int) -> None:
    if count > settings.MOOT_MAX_IMPORT_ROWS:
        raise ValidationError(
            f"The file has more than {settings.MOOT_MAX_IMPORT_ROWS:,} rows "
            "(MOOT_MAX_IMPORT_ROWS). Split it into several."
        )


def check_columns(count: int, row: int) -> None:
    if count > settings.MOOT_MAX_IMPORT_COLUMNS:
        raise ValidationError(
            f"Row {row} takes the file past {settings.MOOT_MAX_IMPORT_COLUMNS:,} columns "
            "(MOOT_MAX_IMPORT_COLUMNS). Leave out those that are not needed."
        )


def longest_row() -> int:
    return _POSTS_IN_A_ROW * settings.MOOT_MAX_POST_CHARS


def too_long(place: str) -> ValidationError:
    return ValidationError(
        f"{place} has more than {longest_row():,} characters, which is {_POSTS_IN_A_ROW} times the "
        "limit for a post (MOOT_MAX_POST_CHARS). Shorten it, or leave it out."
    )
