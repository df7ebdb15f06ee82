"""What a task adds to exported decisions, and to the chat examples that are made from them."""

from typing import ClassVar

from django.db.models import Q


class Exporting:
    # The columns of a row that are filled from the key of that name in `Decision.details`.
    detail_columns: ClassVar[tuple[str, ...]] = ()
    # Decisions that fill those columns. A large export starts with one of each.
    filled: ClassVar[tuple[Q, ...]] = ()
    # The columns that a chat example's answer gives after its verdict.
    answer_columns: ClassVar[tuple[str, ...]] = ()
    # Otherwise a chat example's instructions offer a search only where the player made one.
    always_offers_search: ClassVar[bool] = False
