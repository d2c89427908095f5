"""Reductions, scans, compaction and sorts of `uint32`, `int32` and `float32`, where the arrays lie.

Each takes its input flat, in C order, and gives the same kind of array. On a GPU nothing waits, so counts are arrays too.

>>> sorted_keys, indices = sort_with_indices(np.float32([0.5, -3, 2]))
>>> sorted_keys.tolist(), indices.tolist()
([-3.0, 0.5, 2.0], [1, 0, 2])
"""

import math
from typing import Any, Literal, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._call import AnyArray, Call, as_array, dtype_of, integer, of_same_kind
from ._devices import Device
from ._typing import OtherArray

__all__ = [
    "compact",
    "exclusive_scan",
    "group_by_key",
    "inclusive_scan",
    "reduce",
    "sort",
    "sort_with_indices",
    "workgroups",
]

_Items = TypeVar("_Items")

_INTEGERS = ("uint32", "int32")
_ITEMS = (*_INTEGERS, "float32")
# Every library can index with it.
_INDEX = "int32"


def _run(
    primitive: str,
    name: str,
    given: AnyArray,
    types: tuple[str, ...],
    device: Device | str | None,
    *outputs: tuple[tuple[int, ...] | None, str | None],
) -> list[AnyArray]:
    """Each output has a shape and a type, where `None` stands for the flat input's."""
    array = as_array(given)
    dtype, count = dtype_of(name, array), math.prod(array.shape)
    if dtype.name not in types:
        raise TypeError(f"`{name}` has the type {dtype}, not {' or '.join(types)}")
    if count >= 2**31:
        raise ValueError(f"`{name}` has {count} items, and the limit is 2**31 - 1")
    call = Call({name: array}, device, is_recordable=True)
    results = [
        call.empty(array, (count,) if shape is None else shape, np.dtype(kind or dtype.name))
        for shape, kind in outputs
    ]
    tensors = [call.take("the result", result, is_written=True) for result in results]
    source = call.take(name, array)
    _native.primitive(call.native, call.waits, primitive, source, tensors)
    call.finish()
    return [of_same_kind(result, array) for result in results]


def reduce(
    values: _Items, operation: Literal["sum", "min", "max"] = "sum", *, device: Device | str | None = None
) -> _Items:
    """Combines all values into an array of no axes. Integers wrap, and `min` and `max` ignore NaN.

    >>> reduce(np.int32([3, -1, 4]), "max").item()
    4
    """
    if operation not in ("sum", "min", "max"):
        raise ValueError(f"`operation` is 'sum', 'min' or 'max', not {operation!r}")
    return _run(operation, "values", values, _ITEMS, device, ((), None))[0]


def inclusive_scan(values: _Items, *, device: Device | str | None = None) -> _Items:
    """The sums up to and with each value.

    >>> inclusive_scan(np.int32([3, -1, 4])).tolist()
    [3, 2, 6]
    """
    return _run("inclusive_scan", "values", values, _ITEMS, device, (None, None))[0]


def exclusive_scan(values: _Items, *, device: Device | str | None = None) -> _Items:
    """The sums before each value.

    >>> exclusive_scan(np.int32([3, -1, 4])).tolist()
    [0, 3, 2]
    """
    return _run("exclusive_scan", "values", values, _ITEMS, device, (None, None))[0]


@overload
def compact(
    flags: NDArray[Any], *, device: Device | str | None = None
) -> tuple[NDArray[Any], NDArray[Any]]: ...
@overload
def compact(flags: OtherArray, *, device: Device | str | None = None) -> tuple[OtherArray, OtherArray]: ...
def compact(flags: AnyArray, *, device: Device | str | None = None) -> tuple[AnyArray, AnyArray]:
    """`indices, count`, where `indices[:count]` are the places of the integers that are not 0."""
    indices, count = _run("compact", "flags", flags, _INTEGERS, device, (None, _INDEX), ((), _INDEX))
    return indices, count


@overload
def workgroups(
    count: NDArray[Any], workgroup_size: int, *, device: Device | str | None = None
) -> NDArray[Any]: ...
@overload
def workgroups(
    count: OtherArray, workgroup_size: int, *, device: Device | str | None = None
) -> OtherArray: ...
def workgroups(count: AnyArray, workgroup_size: int, *, device: Device | str | None = None) -> AnyArray:
    """The three counts for `Kernel.launch_indirect` that hold `count` invocations along x.

    >>> workgroups(np.int32([65]), 64).tolist()
    [2, 1, 1]
    """
    array = as_array(count)
    if dtype_of("count", array).name not in _INTEGERS or math.prod(array.shape) != 1:
        raise TypeError(f"`count` is one uint32 or int32, not {tuple(array.shape)} of {array.dtype}")
    if not 0 < integer("workgroup_size", workgroup_size) < 2**32:
        raise ValueError(f"`workgroup_size` cannot be {workgroup_size}")
    call = Call({"count": array}, device, is_recordable=True)
    result = call.empty(array, (3,), np.dtype(_INDEX))
    output = call.take("the result", result, is_written=True)
    _native.workgroups(call.native, call.waits, call.take("count", array), workgroup_size, output)
    call.finish()
    return of_same_kind(result, array)


def sort(keys: _Items, *, device: Device | str | None = None) -> _Items:
    """The keys in rising order.

    >>> sort(np.int32([3, -1, 4])).tolist()
    [-1, 3, 4]
    """
    return _run("sort", "keys", keys, _ITEMS, device, (None, None))[0]


@overload
def sort_with_indices(
    keys: NDArray[Any], *, device: Device | str | None = None
) -> tuple[NDArray[Any], NDArray[Any]]: ...
@overload
def sort_with_indices(
    keys: OtherArray, *, device: Device | str | None = None
) -> tuple[OtherArray, OtherArray]: ...
def sort_with_indices(keys: AnyArray, *, device: Device | str | None = None) -> tuple[AnyArray, AnyArray]:
    """The keys in rising order, and the index that each had. Equal keys keep their order."""
    ordered, indices = _run("sort", "keys", keys, _ITEMS, device, (None, None), (None, _INDEX))
    return ordered, indices


@overload
def group_by_key(
    keys: NDArray[Any], groups: int, *, device: Device | str | None = None
) -> tuple[NDArray[Any], NDArray[Any]]: ...
@overload
def group_by_key(
    keys: OtherArray, groups: int, *, device: Device | str | None = None
) -> tuple[OtherArray, OtherArray]: ...
def group_by_key(
    keys: AnyArray, groups: int, *, device: Device | str | None = None
) -> tuple[AnyArray, AnyArray]:
    """`indices, starts`, where `indices[starts[g]:starts[g + 1]]` have the key `g`. Other keys join no group.

    >>> indices, starts = group_by_key(np.int32([1, 9, 0, 1]), 2)
    >>> indices[starts[1] : starts[2]].tolist()
    [0, 3]
    """
    if not 0 <= integer("groups", groups) < 2**31:
        raise ValueError(f"`groups` cannot be {groups}")
    indices, starts = _run(
        "group_by_key", "keys", keys, _INTEGERS, device, (None, _INDEX), ((groups + 1,), _INDEX)
    )
    return indices, starts
