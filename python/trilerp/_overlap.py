"""Finds bindings that share memory. The launch would too, but not where it sees only copies of them."""

import contextlib
import functools
from collections.abc import Mapping, Sequence
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import Array
from ._call import AnyArray

# The exact answer can take exponential time.
_MAX_WORK = 100_000
# Where an `Array`'s memory is taken to start. Only its own views are compared with it.
_ANY_ADDRESS = 4096


def _outline(array: AnyArray, tensor: _native.Tensor) -> NDArray[Any]:
    """A NumPy array with its addresses. They may be a GPU's, so it is never read."""
    if isinstance(array, np.ndarray):
        return array
    if isinstance(array, Array):
        shape, strides, offset = array._place
        return _at(_ANY_ADDRESS + offset, shape, strides, array.dtype.itemsize)
    if (placement := tensor.placement()) is None:
        return np.from_dlpack(array)
    (address, steps), item = placement, np.dtype(tensor.part.replace("bfloat", "float")).itemsize
    return _at(address, tuple(tensor.shape), tuple(step * item for step in steps), item)


def _at(address: int, shape: tuple[int, ...], strides: tuple[int, ...], item: int) -> NDArray[Any]:
    interface = {
        "version": 3,
        "data": (address, True),
        "typestr": f"|V{item}",
        "shape": shape,
        "strides": strides,
    }
    return np.asarray(SimpleNamespace(__array_interface__=interface))


def refuse_overlap(
    arrays: Mapping[str, AnyArray], tensors: Mapping[str, _native.Tensor], written: Sequence[str]
) -> None:
    memories = {
        name: array._memory if isinstance(array, Array) else None
        for name, array in arrays.items()
        if 0 not in tensors[name].shape
    }
    outline = functools.cache(lambda name: _outline(arrays[name], tensors[name]))
    for name, other in ((name, other) for name in written if name in memories for other in memories):
        if name == other or memories[name] is not memories[other]:
            continue
        with contextlib.suppress(np.exceptions.TooHardError):
            if np.shares_memory(outline(name), outline(other), max_work=_MAX_WORK):  # type: ignore[arg-type]
                raise ValueError(
                    f"`{name}` and `{other}` overlap, and the kernel writes `{name}`: copy one of them"
                )
