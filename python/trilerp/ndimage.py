"""The resampling functions of `scipy.ndimage`, with its signatures, defaults and results.

They also take arrays of PyTorch, CuPy and JAX, run where the input lies or on `device`, and give its kind of array.
PyTorch and JAX can differentiate them by the input, and by coordinates, a matrix, an offset or a shift.

>>> shift(np.float32([0, 10, 20, 30]), 0.5, order=1).tolist()
[0.0, 5.0, 15.0, 25.0]
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from . import _native, _tracked
from . import _resampling as _shared
from ._call import AnyArray, as_array, integer, is_array, warn
from ._devices import Device
from ._float_mode import in_default_float_mode
from ._frameworks import tracker_of
from ._repeats import repeat
from ._typing import keeps_kind

__all__ = [
    "affine_transform",
    "map_coordinates",
    "rotate",
    "shift",
    "spline_filter",
    "spline_filter1d",
    "zoom",
]


@keeps_kind
def map_coordinates(
    input: AnyArray,
    coordinates: AnyArray,
    output: Any = None,
    order: int = 3,
    mode: str = "constant",
    cval: complex = 0.0,
    prefilter: bool = True,
    *,
    device: Device | str | None = None,
) -> AnyArray:
    """The input's values at `coordinates`, whose first axis follows the input's axes.

    >>> map_coordinates([[0.0, 10.0]], [[0], [0.25]], order=1).tolist()
    [2.5]
    """
    settings = (order, mode, cval, prefilter), device
    if (framework := tracker_of(input, coordinates)) is not None:
        return _tracked.by_coordinates(framework, input, coordinates, output, *settings)
    return repeat(_map_coordinates, (input, coordinates), output, settings)


def _by_matrix(input: AnyArray, output: Any, settings: Any, points: "_native._Points") -> AnyArray:
    if (framework := tracker_of(input)) is not None:
        shape, axes, style, device = settings
        return _tracked.by_matrix(framework, input, output, shape, axes, style, device, points)
    return repeat(_shared.warp_by_matrix, (input,), output, settings, points)


@in_default_float_mode
def _map_coordinates(
    input: AnyArray,
    coordinates: AnyArray,
    output: Any,
    style: tuple[int, str, complex, bool],
    device: Device | str | None,
) -> AnyArray:
    input = _shared.as_input(input)
    coordinates = as_array(coordinates)
    _shared.check_coordinates(coordinates, len(input.shape))
    arrays = _shared.Arrays(input, output, tuple(coordinates.shape[1:]), device, coordinates=coordinates)
    points = _shared.field_points(
        arrays.call.take("coordinates", coordinates, stays=arrays.call.streams_tiles)
    )
    return _shared.Style(*style).run(arrays, points)


@keeps_kind
@in_default_float_mode
def affine_transform(
    input: AnyArray,
    matrix: Any,
    offset: Any = 0.0,
    output_shape: Sequence[int] | None = None,
    output: Any = None,
    order: int = 3,
    mode: str = "constant",
    cval: complex = 0.0,
    prefilter: bool = True,
    *,
    device: Device | str | None = None,
) -> AnyArray:
    """Gives the output's index `o` the input's value at `matrix @ o + offset`.

    >>> affine_transform([0.0, 10.0], [[-1]], 1, order=1).tolist()
    [10.0, 0.0]
    """
    input = _shared.as_input(input)
    if output_shape is None and is_array(output):
        output_shape = output.shape
    shape = tuple(input.shape) if output_shape is None else _shared.check_shape("output_shape", output_shape)
    style = order, mode, cval, prefilter
    if (framework := tracker_of(matrix, offset)) is not None:
        return _tracked.by_tracked_matrix(framework, input, matrix, offset, output, shape, style, device)
    points = _shared.affine_points(matrix, offset, len(input.shape), len(shape))
    return _by_matrix(input, output, (shape, None, style, device), points)


@keeps_kind
@in_default_float_mode
def shift(
    input: AnyArray,
    shift: Any,
    output: Any = None,
    order: int = 3,
    mode: str = "constant",
    cval: complex = 0.0,
    prefilter: bool = True,
    *,
    device: Device | str | None = None,
) -> AnyArray:
    """Moves the input by `shift`: one number, or one for each axis."""
    input = _shared.as_input(input)
    rank = len(input.shape)
    if (framework := tracker_of(shift)) is not None:
        shift = framework.as_own(shift, [input, shift])
        return affine_transform(
            input, [1.0] * rank, -shift, None, output, order, mode, cval, prefilter, device=device
        )
    before = [-distance for distance in _shared.for_each_axis("shift", shift, rank)]
    settings = tuple(input.shape), None, (order, mode, cval, prefilter), device
    return _by_matrix(input, output, settings, (before, [1.0] * rank, [0.0] * rank))


@keeps_kind
@in_default_float_mode
def zoom(
    input: AnyArray,
    zoom: Any,
    output: Any = None,
    order: int = 3,
    mode: str = "constant",
    cval: complex = 0.0,
    prefilter: bool = True,
    *,
    grid_mode: bool = False,
    device: Device | str | None = None,
) -> AnyArray:
    """Stretches the input so that the outer centres meet, or with `grid_mode` the outer edges.

    >>> zoom([0.0, 30.0], 2, order=1).tolist()
    [0.0, 10.0, 20.0, 30.0]
    """
    input = _shared.as_input(input)
    shape = _zoomed_shape(input.shape, zoom)
    if grid_mode and mode in ("constant", "wrap"):
        warn(f"It is recommended to use mode = grid-{mode} instead of {mode} when grid_mode is True.")
    # The length of an axis is its side, or from centre to centre one less.
    ends = 0 if grid_mode else 1
    halves = [0.5 if grid_mode else 0.0] * len(shape)
    steps = [
        (old - ends) / (new - ends) if new != ends else 1.0
        for old, new in zip(input.shape, shape, strict=True)
    ]
    settings = shape, None, (order, mode, cval, prefilter), device
    return _by_matrix(input, output, settings, (halves, steps, [-half for half in halves]))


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


@keeps_kind
@in_default_float_mode
def rotate(
    input: AnyArray,
    angle: float,
    axes: Sequence[int] = (1, 0),
    reshape: bool = True,
    output: Any = None,
    order: int = 3,
    mode: str = "constant",
    cval: complex = 0.0,
    prefilter: bool = True,
    *,
    device: Device | str | None = None,
) -> AnyArray:
    """Rotates the input by `angle` degrees in the plane of `axes`. With `reshape`, the output holds its corners.

    >>> rotate([[1, 2]], 90, order=0).tolist()
    [[2], [1]]
    """
    input = as_array(input)
    plane = _shared.floats("axes", axes).ravel().tolist()
    shape = list(input.shape)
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
    settings = tuple(shape), (first, second), (order, mode, cval, prefilter), device
    return _by_matrix(input, output, settings, (2, rows))


def _rotation_matrix(angle: Any) -> np.ndarray[Any, np.dtype[np.float64]]:
    """SciPy rounds the sine and cosine of a `float32` angle to `float32`, and computes all others in `float64`."""
    given = _shared.as_numbers("angle", angle)
    sin, cos = _sin_cos_degrees(_shared.for_each_axis("angle", given, 1)[0])
    precision = np.float32 if np.asarray(given).dtype.char == "f" else np.float64
    return np.array([[cos, sin], [-sin, cos]], precision).astype(np.float64)


def _sin_cos_degrees(angle: float) -> tuple[float, float]:
    """Reduces the angle to within 45° of zero, so that multiples of 90° are exact. 45° goes to -45°, as in SciPy."""
    quarters = math.floor(abs(angle) / 90 + 0.5)
    rest = math.radians(abs(angle) - 90 * quarters)
    sin, cos = _native.sin_cos(rest)
    for _ in range(quarters % 4):
        sin, cos = cos, -sin
    return math.copysign(1, angle) * sin, cos


@keeps_kind
@in_default_float_mode
def spline_filter1d(
    input: AnyArray,
    order: int = 3,
    axis: int = -1,
    output: Any = np.float64,
    mode: str = "mirror",
    *,
    device: Device | str | None = None,
) -> AnyArray:
    """The coefficients with which a B-spline of this order passes through the input, along one axis.

    >>> spline_filter1d([[0.0, 1.0]], axis=1).round(9).tolist()
    [[-1.0, 2.0]]
    """
    input = as_array(input)
    order = _shared.check_order(order)
    rank = len(input.shape)
    if order > 1 and not -rank <= integer("axis", axis) < rank:
        raise np.exceptions.AxisError(axis, rank, "`axis`")
    return _filtered(input, output, [axis % rank] if order > 1 else [], max(order, 2), mode, device)


@keeps_kind
@in_default_float_mode
def spline_filter(
    input: AnyArray,
    order: int = 3,
    output: Any = np.float64,
    mode: str = "mirror",
    *,
    device: Device | str | None = None,
) -> AnyArray:
    """The same along every axis, for the other functions with `prefilter=False`.

    >>> shift(spline_filter([0.0, 1.0]), 0, prefilter=False)[1].round(9).item()
    1.0
    """
    input = as_array(input)
    order = _shared.check_order(order, 2)
    output = _shared.as_output(output)
    if output is None:
        dtype = _shared.element_type("input", input)
    elif is_array(output):
        dtype = _shared.element_type("output", output)
    else:
        dtype = _shared.output_type(output, np.dtype(float))
    axes = list(range(len(input.shape)))
    # SciPy stores each axis's result in the output, so integers are truncated after every axis.
    while dtype.kind in "biu" and len(axes) > 1:
        input = _filter(input, None if output is None else dtype, [axes.pop(0)], order, mode, device)
    return _filtered(input, output, axes, order, mode, device)


def _filtered(input: AnyArray, output: Any, *settings: Any) -> AnyArray:
    if (framework := tracker_of(input)) is not None:
        return _tracked.prefiltered(framework, input, output, *settings)
    return repeat(_filter, (input,), output, settings)


def _filter(
    input: AnyArray, output: Any, axes: list[int], order: int, mode: str, device: Device | str | None
) -> AnyArray:
    arrays = _shared.Arrays(input, output, tuple(input.shape), device)
    source, destination = (_shared.with_last(tensor, axes) for tensor in arrays.take(stays=False))
    call = arrays.call
    _native.spline_filter(
        call.native, call.waits, (source, destination), len(axes), order, _shared.check_mode(mode)
    )
    call.finish()
    return arrays.result()
