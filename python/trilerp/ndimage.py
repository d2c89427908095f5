"""The resampling functions of `scipy.ndimage`, with its signatures, defaults and results.

They also take arrays of PyTorch, CuPy and JAX, run where the input lies or on `device`, and give its kind of array.
PyTorch and JAX can differentiate them by the input, and by coordinates, a matrix, an offset or a shift.
Any other name, such as `gaussian_filter`, is handed to SciPy.

>>> shift(np.float32([0, 10, 20, 30]), 0.5, order=1).tolist()
[0.0, 5.0, 15.0, 25.0]
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from . import _many_axes, _native, _scipy, _scipy_maps, _tracked
from . import _resampling as _shared
from ._call import AnyArray, as_array, integer, is_array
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


def __getattr__(name: str) -> Any:
    return globals().setdefault(name, _scipy.handed_on(name))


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
    if len(np.shape(input)) > _many_axes.MOST_AXES:
        input, coordinates = as_array(input), as_array(coordinates)
        _shared.check_coordinates(coordinates, len(input.shape), most=len(input.shape))
        return _many_axes.by_coordinates(input, coordinates, output, *settings)
    return repeat(_map_coordinates, (input, coordinates), output, settings)


def _by_matrix(input: AnyArray, output: Any, settings: Any, points: "_native._Points") -> AnyArray:
    if (framework := tracker_of(input)) is not None:
        shape, axes, style, device = settings
        return _tracked.by_matrix(framework, input, output, shape, axes, style, device, points)
    try:
        return repeat(_shared.warp_by_matrix, (input,), output, settings, points)
    except NotImplementedError:
        shape, axes, style, device = settings
        if axes is not None or len(input.shape) <= _many_axes.MOST_AXES:
            raise
    return _many_axes.by_matrix(input, output, shape, style, device, points)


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
    shape, points = _scipy_maps.zoom(input.shape, zoom, mode, grid_mode)
    return _by_matrix(input, output, (shape, None, (order, mode, cval, prefilter), device), points)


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
    shape, plane, rows = _scipy_maps.rotate(input.shape, angle, axes, reshape)
    return _by_matrix(input, output, (shape, plane, (order, mode, cval, prefilter), device), (2, rows))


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
