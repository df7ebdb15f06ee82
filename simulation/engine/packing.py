"""Arrays and plain values as bytes, for checkpoints and stored events."""

import io
import json
import math
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from simulation.engine.world.chance import Array

_FORMAT = 1


def pack(values: Mapping[str, Any], arrays: Mapping[str, Array]) -> bytes:
    """A line of JSON, then each array in NumPy's .npy format."""
    file = io.BytesIO()
    header = {"format": _FORMAT, "values": values, "arrays": list(arrays)}
    file.write(json.dumps(header).encode() + b"\n")
    for array in arrays.values():
        file.write(_header(array.dtype, array.shape))
        file.write(array.tobytes())
    return file.getvalue()


@lru_cache(maxsize=4096)
def _header(dtype: np.dtype[Any], shape: tuple[int, ...]) -> bytes:
    """The same as `np.save` writes. For a small array, that spends most of its time on this."""
    assert not dtype.hasobject
    file, described = io.BytesIO(), np.lib.format.dtype_to_descr(dtype)
    fields = {"descr": described, "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(file, fields)
    return file.getvalue()


def unpack(data: bytes) -> tuple[dict[str, Any], dict[str, Array]]:
    file = io.BytesIO(data)
    header = json.loads(file.readline())
    if header["format"] != _FORMAT:
        raise ValueError(f"This is in format {header['format']}, which needs a newer Moot.")
    return header["values"], {name: _read_array(file) for name in header["arrays"]}


def _read_array(file: io.BytesIO) -> Array:
    """As `np.load`, which spends most of a small array's time on reading its header as Python."""
    start = file.read(10)
    shape, is_fortran, dtype = _layout(start + file.read(int.from_bytes(start[8:], "little")))
    data = bytearray(math.prod(shape) * dtype.itemsize)
    if file.readinto(data) != len(data):
        raise ValueError("An array is cut short.")
    return np.frombuffer(data, dtype).reshape(shape, order="F" if is_fortran else "C")


@lru_cache(maxsize=4096)
def _layout(header: bytes) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
    file = io.BytesIO(header)
    np.lib.format.read_magic(file)
    return np.lib.format.read_array_header_1_0(file)
