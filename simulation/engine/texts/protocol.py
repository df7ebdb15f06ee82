"""What the engine asks of a source of texts."""

from collections.abc import Sequence
from typing import Protocol


class Texts(Protocol):
    @property
    def topics(self) -> Sequence[str]:
        """The topics' display names."""

    def post(self, topic: int, angle: int, persona: int, framing: int, variant: int) -> str:
        """The text of a post, which depends on these five numbers alone.

        The first four are positions in `topics`, `ANGLES`, `PERSONAS` and `FRAMINGS`. The engine
        draws `variant`, from 0 to 65535, from its seed.
        """
