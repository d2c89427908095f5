"""The shapes and the maps of SciPy's `zoom` and `rotate`, rounded as it rounds them."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from . import _native
from . import _resampling as _shared
from ._call import warn
from ._motions import sin_cos_degrees


def zoom(
    old_shape: Sequence[int], zoom: Any, mode: str, grid_mode: bool
) -> tuple[tuple[int, ...], "_native._Points"]:
    shape = _zoomed_shape(old_shape, zoom)
    if grid_mode and mode in ("constant", "wrap"):
        warn(f"It is recommended to use mode = grid-{mode} instead of {mode} when grid_mode is True.")
    # The length of an axis is its side, or from centre to centre one less.
    ends = 0 if grid_mode else 1
    halves = [0.5 if grid_mode else 0.0] * len(shape)
    steps = [
        (old - ends) / (new - ends) if new != ends else 1.0 for old, new in zip(old_shape, shape, strict=True)
    ]
    return shape, (halves, steps, [-half for half in halves])


def _zoomed_shape(shape: Sequence[int], zoom: Any) -> tuple[int, ...]:
    """Each side is multiplied in its factor's own type, as in SciPy. That decides which way a half rounds."""
    plain = zoom if type(zoom) is tuple else (zoom,) * len(shape)
    if len(plain) == len(shape) > 0 and all(type(factor) is float and 0 <= factor < 1e9 for factor in plain):
        return tuple(round(side * factor) for side, factor in zip(shape, plain, strict=True))
    given = _shared.as_numbers("zoom", zoom)
    widened = _shared.for_each_axis("zoom", given, len(shape))
    factors = given if type(given) is not float and np.iterable(given) else [given] * len(shape)
    sides = []
    for side, factor, wide in zip(shape, factors, widened, strict=True):
        number = wide if type(factor) in (int, float) else np.asarray(factor)[()]
        # A narrow integer would wrap around.
        product = side * (wide if isinstance(number, (np.integer, np.bool)) else number)
        if math.isinf(product):
            raise _shared.ArgumentError(f"`zoom` overflows: a side of {side} times {factor!r}")
        sides.append(round(product))
    return _shared.check_shape("zoom", sides)


def rotate(
    old_shape: Sequence[int], angle: float, axes: Sequence[int], reshape: bool
) -> tuple[tuple[int, ...], tuple[int, int], list[list[float]]]:
    """The new shape, the two axes that turn, and the rows of their map."""
    plane = _shared.floats("axes", axes).ravel().tolist()
    shape = list(old_shape)
    rank = len(shape)
    if rank < 2:
        raise ValueError(f"`input` needs two axes or more, not {rank}")
    if (
        len(plane) != 2
        or any(axis not in range(-rank, rank) for axis in plane)
        or plane[0] % rank == plane[1] % rank
    ):
        raise ValueError(f"`axes` names two of the input's {rank} axes, not {axes!r}")
    first, second = sorted(int(axis) % rank for axis in plane)
    matrix = _rotation_matrix(angle)
    sides = np.array([shape[first], shape[second]])
    new_sides = (np.abs(matrix) @ sides + 0.5).astype(int) if reshape else sides
    shape[first], shape[second] = new_sides.tolist()
    offset = (sides - 1) / 2 - matrix @ ((new_sides - 1) / 2)
    rows = [[*row, shift] for row, shift in zip(matrix.tolist(), offset.tolist(), strict=True)]
    return tuple(shape), (first, second), rows


def _rotation_matrix(angle: Any) -> np.ndarray[Any, np.dtype[np.float64]]:
    """SciPy rounds the sine and cosine of a `float32` angle to `float32`, and computes all others in `float64`."""
    given = _shared.as_numbers("angle", angle)
    sin, cos = sin_cos_degrees(_shared.for_each_axis("angle", given, 1)[0])
    precision = np.float32 if np.asarray(given).dtype.char == "f" else np.float64
    return np.array([[cos, sin], [-sin, cos]], precision).astype(np.float64)
