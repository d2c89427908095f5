"""The values of uniforms and overrides, as paths with their numbers."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from . import _native
from ._arrays import Array
from ._call import AnyArray, as_array, on_host
from ._float_mode import in_default_float_mode
from ._structs import is_structured, numbers_in


def matrix(rows: AnyArray) -> AnyArray:
    """An array as the WGSL matrices for which `m * v` is NumPy's `rows @ v`. WGSL takes columns, so it is the transpose.

    >>> matrix(np.float32([[1, 2], [3, 4]])).ravel().tolist()
    [1.0, 3.0, 2.0, 4.0]
    """
    array = rows.numpy() if isinstance(rows, Array) else as_array(rows)
    if len(array.shape) < 2:
        raise ValueError(f"`rows` has the shape {tuple(array.shape)}, and a matrix has two axes")
    return array.swapaxes(-1, -2)


def flatten(kernel: _native.Kernel | None, name: str, value: Any) -> list[tuple[str, list[float]]]:
    if isinstance(value, np.ndarray | np.void) and is_structured(value) and kernel is not None:
        return [(name, numbers_in(kernel, name, value))]
    return list(_settings(name, value))


def _settings(path: str, value: Any) -> Iterator[tuple[str, list[float]]]:
    if isinstance(value, Mapping):
        for field, part in value.items():
            yield from _settings(f"{path}.{field}", part)
    elif isinstance(value, list | tuple) and any(isinstance(part, Mapping) for part in value):
        for index, part in enumerate(value):
            yield from _settings(f"{path}[{index}]", part)
    else:
        yield path, _numbers(path, value)


def _numbers(path: str, value: Any) -> list[float]:
    if isinstance(value, int) and value.bit_length() > 127:
        raise ValueError(f"`{path}` cannot hold an integer of {value.bit_length()} bits")
    if isinstance(value, int | float):
        return [value]
    if isinstance(value, list | tuple):
        return [number for part in value for number in _numbers(path, part)]
    return _numbers_in_array(path, value)


@in_default_float_mode
def _numbers_in_array(path: str, value: Any) -> list[float]:
    numbers = on_host(path, value)
    if numbers.dtype.kind not in "biuf":
        raise TypeError(f"`{path}` takes real numbers, not {type(value).__name__}")
    return list(numbers.ravel().tolist())
