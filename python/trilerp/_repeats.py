"""What the native module needs to repeat a call whose signature it has seen."""

import functools
import operator
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from . import _native
from ._arrays import DLPACK_VERSION, NO_STREAM
from ._call import AnyArray, library_of_type, torch_scratch
from ._devices import Device

# A library has five functions: `lend(array)` gives a DLPack capsule, `empty(like, shape, dtype)` a new array,
# `current_stream(index)` a CUDA stream, and `allocate(bytes, device)` an address with its owner. `note_write(array)`
# comes before a write.


def _numpy() -> _native.Library:
    return _native.Library(
        operator.methodcaller("__dlpack__", max_version=DLPACK_VERSION),
        lambda _, shape, dtype: np.empty(shape, dtype),
    )


def torch_library(torch: Any, is_operator: bool = False) -> _native.Library:
    """For an operator, PyTorch itself sees to gradients, to versions, and to how long tensors live."""
    to_dlpack = torch.utils.dlpack.to_dlpack

    def lend(tensor: Any) -> object:
        return (
            None if tensor.requires_grad and torch.is_grad_enabled() or tensor.is_neg() else to_dlpack(tensor)
        )

    return _native.Library(
        to_dlpack if is_operator else lend,
        lambda like, shape, dtype: like.new_empty(shape, dtype=dtype),
        # What PyTorch's own compiler calls. The public function takes as long as a launch.
        getattr(
            torch._C, "_cuda_getCurrentRawStream", lambda index: torch.cuda.current_stream(index).cuda_stream
        ),
        None if is_operator else torch.autograd.graph.increment_version,
        torch_scratch,
        holds=not is_operator,
    )


def _cupy(cupy: Any) -> _native.Library:
    def empty(like: AnyArray, shape: tuple[int, ...], dtype: np.dtype[Any]) -> AnyArray:
        with like.device:
            return cupy.empty(shape, dtype)

    return _native.Library(
        operator.methodcaller("__dlpack__", stream=NO_STREAM),
        empty,
        lambda index: cupy.cuda.get_current_stream(index).ptr,
    )


@functools.cache
def describer(kind: type) -> _native.Library | Callable[[Any], object] | None:
    """The library of a type of array, or a function that gives all that counts of an instance, as plain values."""
    library = library_of_type(kind)
    module = sys.modules.get(library)
    if kind is np.ndarray:
        return _numpy()
    if module and library == "torch":
        return torch_library(module) if kind is module.Tensor else str if kind is module.dtype else None
    if module and library == "cupy":
        return _cupy(module) if kind is module.ndarray else None
    if library == "trilerp":
        return getattr(kind, "_as_plain_values", None)
    if kind is type or issubclass(kind, np.dtype):
        return lambda dtype: np.dtype(dtype).str
    return np.generic.item if issubclass(kind, np.number | np.bool) else None


def new_repeats() -> _native.Repeats:
    return _native.Repeats(describer, Device)


# `repeat(function, inputs, output, settings, matrix)` gives `function(*inputs, output, *settings, matrix)`.
repeat = new_repeats().call
