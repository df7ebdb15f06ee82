"""What happened in a run of steps, as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from simulation.engine.packing import pack, unpack
from simulation.engine.world.chance import Array

# The last five fields of a post are its wording, which Texts.post turns into text.
POST = np.dtype(
    [
        ("id", "<i4"),
        ("step", "<i2"),
        ("author", "<i4"),
        ("topic", "<i2"),
        ("angle", "i1"),
        ("persona", "i1"),
        ("framing", "i1"),
        ("variant", "<u2"),
    ]
)
CITATION = np.dtype(
    [("step", "<i2"), ("account", "<i4"), ("post", "<i4"), ("author", "<i4"), ("delay", "i1")]
)
BURN = np.dtype([("step", "<i2"), ("account", "<i4")])
_ARRAYS = ("posts", "truths", "citations", "burns")


@dataclass(frozen=True)
class Events:
    """The steps from `first` to `last`. `truths` runs beside `posts`, and is not for detectors.

    Within a step, posts are in order of author, and citations in order of post and then account,
    so that neither an id nor a position depends on a role.
    """

    first: int
    last: int
    first_post: int  # The id of the first post, or of the next one if there is none.
    posts: Array
    truths: Array
    citations: Array
    burns: Array

    @classmethod
    def join(cls, parts: Sequence["Events"]) -> "Events":
        arrays = (joined([getattr(part, name) for part in parts]) for name in _ARRAYS)
        return cls(parts[0].first, parts[-1].last, parts[0].first_post, *arrays)

    def by_step(self) -> list["Events"]:
        edges = np.arange(self.first, self.last + 2)
        stepped = (self.posts, self.posts, self.citations, self.burns)
        cuts = [np.searchsorted(each["step"], edges).tolist() for each in stepped]
        arrays = [(getattr(self, name), cut) for name, cut in zip(_ARRAYS, cuts, strict=True)]
        return [
            Events(
                step,
                step,
                self.first_post + cuts[0][at],
                *(array[cut[at] : cut[at + 1]] for array, cut in arrays),
            )
            for at, step in enumerate(range(self.first, self.last + 1))
        ]

    def to_bytes(self) -> bytes:
        arrays = {name: getattr(self, name) for name in _ARRAYS}
        return pack({name: getattr(self, name) for name in ("first", "last", "first_post")}, arrays)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Events":
        values, arrays = unpack(data)
        return cls(**values | arrays)


def table(dtype: np.dtype[Any], length: int, **columns: Any) -> Array:
    rows = np.empty(length, dtype)
    for name in dtype.names or ():
        rows[name] = columns[name]
    return rows


def joined(arrays: Sequence[Array]) -> Array:
    # As bytes: NumPy would copy records field by field, several times slower.
    return np.concatenate([each.view(np.uint8) for each in arrays]).view(arrays[0].dtype)
