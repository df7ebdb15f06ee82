"""What a reader may choose about a comparison. Choosing stores nothing."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, Self, get_args

from django.core.exceptions import ValidationError

from moderation.models import CaseSet

Key = Literal["current", "original"]
KEYS: tuple[Key, ...] = get_args(Key)
EPSILONS = {0.2: "experts", 0.15: "trained staff", 0.1: "crowd workers"}
EPSILON = 0.15
# The name and an example of each choice that is a number from 0 to 1.
_NUMBERS = {
    "epsilon": ("Epsilon", ", ".join(f"{value} for {whom}" for value, whom in EPSILONS.items())),
    "threshold": ("The threshold", "0.5"),
    "prevalence": ("The prevalence", "0.01 for one post in a hundred"),
    "max_error": ("The highest error", "0.05 for 5%"),
}


@dataclass(frozen=True)
class Choices:
    """Raises ValidationError if one is not valid."""

    key: Key = "current"
    epsilon: float = EPSILON
    by: str = ""  # A column whose slices replace the usual ones.
    threshold: float | None = None  # Without one, the stored answers of scored players stand.
    prevalence: float | None = None  # This and the next default to what the set remembers.
    max_error: float | None = None

    def __post_init__(self) -> None:
        for name in _NUMBERS:
            if (value := getattr(self, name)) is not None and not 0 <= value <= 1:
                raise _not_a_share(name, value)
        if self.key not in KEYS:
            raise ValidationError(f"There is no key {self.key!r}. Choose from: {', '.join(KEYS)}.")

    @classmethod
    def from_query(cls, query: Mapping[str, Any]) -> Self:
        """Blank values, and names that are not choices, are ignored."""
        given = {name: query[name] for name in ("key", "by", *_NUMBERS) if query.get(name)}
        for name in filter(given.__contains__, _NUMBERS):
            try:
                given[name] = float(given[name])
            except ValueError:
                raise _not_a_share(name, given[name]) from None
        return cls(**given)

    def prevalence_in(self, case_set: CaseSet) -> float | None:
        return case_set.prevalence if self.prevalence is None else self.prevalence

    def max_error_in(self, case_set: CaseSet) -> float:
        return case_set.max_error if self.max_error is None else self.max_error

    def remember(self, case_set: CaseSet) -> None:
        """Make the prevalence and the highest error the set's own, where they were chosen."""
        chosen = [name for name in ("prevalence", "max_error") if getattr(self, name) is not None]
        for name in chosen:
            setattr(case_set, name, getattr(self, name))
        case_set.save(update_fields=chosen)


DEFAULTS = Choices()


def _not_a_share(name: str, value: object) -> ValidationError:
    title, example = _NUMBERS[name]
    return ValidationError(
        f"{title} is a number from 0 to 1, such as {example}. {value!r:.40} is not."
    )
