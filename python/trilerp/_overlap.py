"""Finds bindings that share memory. The launch would too, but not where it sees only copies of them."""

import contextlib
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


def _outline(array: AnyArray, tensor: _native.Tensor) -> NDArray[Any]:
    """A NumPy array with its addresses. They may be a GPU's, so it is never read."""
    if isinstance(array, np.ndarray):
        return array
    if (placement := tensor.placement()) is None:
        return np.from_dlpack(array)
    (address, strides), part = placement, np.dtype(tensor.part.replace("bfloat", "float"))
    interface = {
        "version": 3,
        "data": (address, True),
        "typestr": part.str,
        "shape": tuple(tensor.shape),
        "strides": tuple(stride * part.itemsize for stride in strides),
    }
    return np.asarray(SimpleNamespace(__array_interface__=interface))


def refuse_overlap(
    arrays: Mapping[str, AnyArray], tensors: Mapping[str, _native.Tensor], written: Sequence[str]
) -> None:
    outlines = {
        name: _outline(array, tensors[name])
        for name, array in arrays.items()
        if not isinstance(array, Array) and 0 not in tensors[name].shape
    }
    for name, other in ((name, other) for name in written if name in outlines for other in outlines):
        with contextlib.suppress(np.exceptions.TooHardError):
            if name != other and np.shares_memory(outlines[name], outlines[other], max_work=_MAX_WORK):  # type: ignore[arg-type]
                raise ValueError(
                    f"`{name}` and `{other}` overlap, and the kernel writes `{name}`: copy one of them"
                )
