"""A set's counted decisions as arrays. Every figure and every list of cases comes from one."""

import io
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Literal, Self
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
from pydantic import BaseModel, Field

from research.stats.ratings import Array

NO_KEY = -2


class PlayerFacts(BaseModel):
    id: int
    name: str
    title: str  # The name, with the id where two players share one.
    kind: Literal["human", "agent"]
    baseline: bool
    imported: bool
    errors: int  # Failed calls, which gave no decision.
    prompt_tokens: int | None
    completion_tokens: int | None

    @property
    def role(self) -> Literal["model", "person", "baseline"]:
        return "baseline" if self.baseline else "person" if self.kind == "human" else "model"


class LeftOut(BaseModel):
    repeat_attempts: int
    open_exams: int
    excluded: int = Field(description="Decisions in runs that were excluded.")
    test_split: int = Field(description="Decisions in other runs on the test split.")
    total: int = Field(description="The sum of those four.")
    failed_calls: int = Field(description="In excluded runs and those on the test split.")
    tokens: int = Field(description="In excluded runs and those on the test split.")


class Column(BaseModel):
    """A way to slice the posts. Values past the most common are gathered in the last."""

    name: str
    values: list[str]
    gathered: int = 0
    of_raters: bool = False  # It is the raters' group, which slices decisions and not posts.


class Legend(BaseModel):
    """What the numbers in the arrays stand for."""

    read_at: datetime
    labels: list[str]
    needs_action: list[bool | None]  # For each label. None where that is not known.
    assumed_allowed: str  # The label taken to need none, in a set that names no such label.
    players: list[PlayerFacts]
    columns: list[Column]
    columns_left_out: int
    left_out: LeftOut
    edited_by_raters: bool  # Whether one of these people has written or edited a case.


@dataclass(frozen=True)
class Table:
    legend: Legend
    # For each post, in the order of the cases.
    case_id: Array
    position: Array
    key: Array
    slices: Array  # A row for each of the legend's columns.
    # For each counted decision, by player and then by post.
    decision_id: Array
    player: Array
    post: Array
    label: Array
    blocked: Array  # Its label is INVALID too.
    original: Array  # The key when it was made.
    confidence: Array
    score: Array  # In full precision, so that one which equals a threshold is flagged.
    seconds: Array
    group: Array  # Its slice in the column of raters, or -1 if it was not imported.
    # For each post that a failed call has left a player without a decision on.
    failed_player: Array
    failed_post: Array
    # For each label that unnamed people gave a post.
    vote_post: Array
    vote_label: Array
    vote_count: Array

    def slices_of(self, column: int, rows: slice | Array) -> Array:
        """The slice of each of these decisions."""
        if self.legend.columns[column].of_raters:
            return np.asarray(self.group[rows])
        return np.asarray(self.slices[column][self.post[rows]])

    def by_post(self, column: int, rows: Array, values: Array) -> tuple[Array, Array, Array]:
        """The posts, slices and mean values of these decisions, with each post once in a slice."""
        size = len(self.legend.columns[column].values)
        pairs = self.post[rows].astype(np.int64) * size + self.slices_of(column, rows)
        pairs, place, counts = np.unique(pairs, return_inverse=True, return_counts=True)
        return pairs // size, pairs % size, np.bincount(place, values) / counts

    def to_bytes(self) -> bytes:
        arrays = {each.name: getattr(self, each.name) for each in fields(self)}
        arrays["legend"] = np.frombuffer(self.legend.model_dump_json().encode(), np.uint8)
        # This is `np.savez_compressed` at the quickest level, which that has no setting for.
        with ZipFile(packed := io.BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as archive:
            for name, array in arrays.items():
                with archive.open(f"{name}.npy", "w") as member:
                    np.save(member, array)
        return packed.getvalue()

    @classmethod
    def from_bytes(cls, packed: bytes | memoryview) -> Self:
        arrays = dict(np.load(io.BytesIO(packed)))
        return cls(Legend.model_validate_json(arrays.pop("legend").tobytes()), **arrays)
