"""A log's shares as arrays, and as the bytes that are stored."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Numbers = NDArray[np.int64]
SECOND = 1_000_000  # Times are whole microseconds, so that a window's edge is exact.


class Shares:
    """In order of object and then time. An account or an object is its place in its sorted ids."""

    def __init__(self, table: Any) -> None:
        self._table = table
        accounts, objects = (table[name].chunk(0) for name in ("account", "object"))
        self.account_ids, self.object_ids = accounts.dictionary, objects.dictionary
        self.account: Numbers = accounts.indices.to_numpy().astype(np.int64)
        self.object: Numbers = objects.indices.to_numpy().astype(np.int64)
        self.time: Numbers = table["time"].to_numpy()
        self.messages = table["message"].chunk(0)

    @classmethod
    def of(
        cls,
        *,
        accounts: Sequence[str],
        objects: Sequence[str],
        times: Numbers,
        messages: Sequence[str],
        usernames: Sequence[str],
    ) -> "Shares":
        account, shared = _numbered(accounts), _numbered(objects)
        columns = {"account": account, "object": shared, "time": times}
        columns |= {"message": pa.array(messages, pa.string()), "username": _numbered(usernames)}
        return cls(pa.table(columns).take(np.lexsort((times, shared.indices.to_numpy()))))

    @classmethod
    def from_bytes(cls, stored: bytes) -> "Shares":
        return cls(pa.ipc.open_stream(stored).read_all())

    def to_bytes(self) -> bytes:
        sink, options = pa.BufferOutputStream(), pa.ipc.IpcWriteOptions(compression="zstd")
        with pa.ipc.new_stream(sink, self._table.schema, options=options) as stream:
            stream.write_table(self._table)
        return bytes(sink.getvalue())

    def __len__(self) -> int:
        return len(self.time)

    @cached_property
    def made(self) -> Numbers:
        """How many shares each account made."""
        return np.bincount(self.account)

    @cached_property
    def usernames(self) -> Any:
        """Each account's, or "" where the log has none. A renamed account has one of its names."""
        a_share = np.empty(len(self.account_ids), np.int64)
        a_share[self.account] = np.arange(len(self))
        return self._table["username"].chunk(0).take(a_share).dictionary_decode()

    def ids(self, accounts: Numbers) -> list[str]:
        return list(self.account_ids.take(accounts).to_pylist())

    def names(self, accounts: Numbers) -> list[str]:
        """What to show for each: its username, or else its id."""
        usernames = self.usernames.take(accounts).to_pylist()
        return [name or its_id for name, its_id in zip(usernames, self.ids(accounts), strict=True)]

    def number_of(self, account_id: str) -> int:
        """-1 if there is no such account."""
        return int(pc.index(self.account_ids, account_id).as_py())


def _numbered(texts: Sequence[str]) -> Any:
    encoded = pa.array(texts, pa.string()).dictionary_encode()
    order = pc.sort_indices(encoded.dictionary).to_numpy()
    places = np.argsort(order).astype(np.int32)[encoded.indices.to_numpy()]
    return pa.DictionaryArray.from_arrays(places, encoded.dictionary.take(order))
