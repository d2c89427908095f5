"""Resampling a batch, with a map for each item."""

import math
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from . import _resampling as _shared
from ._call import AnyArray, as_array, dtype_of, is_on_host, on_host, warn
from ._devices import Device
from ._float_mode import in_default_float_mode
from ._frameworks import Framework, result_type, sampling_of, tracker_of
from ._repeats import repeat
from ._sampling import Sampling, native_warp
from ._typing import keeps_kind

_Shape: TypeAlias = tuple[int, ...]
_Spacing: TypeAlias = float | Sequence[float] | None


@keeps_kind
def resample(
    input: AnyArray,
    *,
    matrices: AnyArray = None,
    coordinates: AnyArray = None,
    output_shape: Sequence[int] | None = None,
    output: Any = None,
    order: int = 1,
    mode: str = "constant",
    cval: float = 0.0,
    prefilter: bool = True,
    device: Device | str | None = None,
    projective: bool = False,
    displacements: AnyArray = None,
    control_spacing: _Spacing = None,
    float_atomics: bool = False,
) -> AnyArray:
    """Resamples `[N, C, ...]`, with `k` = 1 to 3 axes in space and any number of channels. Up to order 1 it is one launch.

    Each channel of item `n` is what `ndimage.affine_transform` gives with `matrices[n]`, or `ndimage.map_coordinates`
    with `coordinates[n]`. `matrices` is `[N, k, k + 1]`, with the offsets last, or `[N, k + 1, k + 1]`, whose last rows
    are ignored. `coordinates` is `[N, k, ...]`. With 1 for `N`, all items share one map.

    With `projective`, `matrices` is `[N, k + 1, k + 1]`, and each point is divided by what the last row gives.
    Without it, a last row that is not `[0, ..., 0, 1]` draws a warning, unless the matrices are on a GPU or tracked.

    With `displacements`, `[N, k, ...]`, the output's index `i` reads the input at `matrix @ (i + displacement[i])`, or
    with no matrices at `i + displacement[i]`. With `control_spacing`, they are the control points of a cubic B-spline,
    of which number `j` lies at the index `(j - 1) * control_spacing`.

    PyTorch and JAX can differentiate it by `input` and by each array of the map. With `float_atomics`, the input's
    gradient takes less memory and often less time, but its last bits vary from run to run.

    >>> batch = np.float32([[[0, 10, 20]], [[0, 10, 20]]])
    >>> resample(batch, matrices=[[[1, 0.5]], [[-1, 2]]]).tolist()
    [[[5.0, 15.0, 0.0]], [[20.0, 10.0, 0.0]]]
    >>> resample(batch[:1], matrices=[[[1, 0], [0, 2]]], projective=True).tolist()
    [[[0.0, 5.0, 10.0]]]
    >>> resample(batch[:1], displacements=[[[0.5, 0.0, -1.5]]]).tolist()
    [[[5.0, 10.0, 5.0]]]
    """
    if (coordinates is None) == (matrices is None and displacements is None):
        raise TypeError(
            "give either `matrices` or `coordinates`; `displacements` go with the first, or alone"
        )
    if projective and matrices is None:
        raise TypeError("`projective` applies to `matrices`, not to `coordinates` or `displacements`")
    if control_spacing is not None and displacements is None:
        raise TypeError("`control_spacing` applies to `displacements`")
    kind = "coordinates" if coordinates is not None else "projective" if projective else "affine"
    field = displacements if coordinates is None else coordinates
    settings = kind, control_spacing, output_shape, (order, mode, cval, prefilter), device
    framework = tracker_of(input, matrices, field)
    if framework is not None:
        return _resample_tracked(framework, input, matrices, field, output, float_atomics, *settings)
    matrices = None if matrices is None else as_array(matrices)
    result = repeat(
        _resample, (input, matrices, None if field is None else as_array(field)), output, settings
    )
    has_last_rows = kind == "affine" and matrices is not None and matrices.shape[1] == matrices.shape[2]
    # To read matrices on a GPU, the call would have to wait for it.
    if has_last_rows and is_on_host("matrices", matrices):
        _warn_if_projective(matrices, tuple(result.shape[2:]))
    return result


@in_default_float_mode
def _resample(
    input: AnyArray,
    matrices: AnyArray,
    field: AnyArray,
    output: Any,
    kind: str,
    control_spacing: _Spacing,
    output_shape: Sequence[int] | None,
    style: tuple[int, str, complex, bool],
    device: Device | str | None,
) -> AnyArray:
    input = as_array(input)
    field_name = "coordinates" if kind == "coordinates" else "displacements"
    maps = {name: array for name, array in [("matrices", matrices), (field_name, field)] if array is not None}
    space, spacing = _check(input, matrices, field, kind, control_spacing, output_shape)
    for subject, array in {"input": input, **maps}.items():
        if dtype_of(subject, array).kind == "c":
            raise TypeError(f"`{subject}` cannot be complex")

    arrays = _shared.Arrays(input, output, (*input.shape[:2], *space), device, **maps)
    # Displacements are not cut into tiles, so for a GPU all is copied at once.
    arrays.call.may_stream = "displacements" not in maps
    taken = {
        name: arrays.call.take(name, array, stays=arrays.call.streams_tiles) for name, array in maps.items()
    }
    order, mode, cval, prefilter = style
    sampling = Sampling(kind, len(input.shape) - 2, order, mode, cval, prefilter, spacing)  # type: ignore[arg-type]
    source, destination = arrays.take(arrays.call.streams_tiles)
    arrays.call.run(
        native_warp(sampling, 1, taken.get("matrices"), taken.get(field_name)), source, destination
    )
    return arrays.result()


def _resample_tracked(
    framework: Framework,
    input: Any,
    matrices: Any,
    field: Any,
    output: Any,
    float_atomics: bool,
    kind: str,
    control_spacing: _Spacing,
    output_shape: Sequence[int] | None,
    style: tuple[int, str, complex, bool],
    device: Device | str | None,
) -> AnyArray:
    given = [input, matrices, field]
    input, matrices, field = (None if each is None else framework.as_own(each, given) for each in given)
    space, spacing = _check(input, matrices, field, kind, control_spacing, output_shape)
    if any(each is not None and framework.is_complex(each.dtype) for each in (matrices, field)):
        raise TypeError("a map cannot be complex")
    axes = len(input.shape) - 2
    if kind == "affine" and matrices is not None and matrices.shape[1] > axes:
        matrices = matrices[:, :axes]
    sampling = sampling_of(kind, axes, style, device, spacing, float_atomics)
    return framework.warp(input, matrices, field, space, result_type(framework, input, output), sampling)


def _check(
    input: AnyArray,
    matrices: AnyArray,
    field: AnyArray,
    kind: str,
    control_spacing: _Spacing,
    output_shape: Sequence[int] | None,
) -> tuple[_Shape, tuple[float, ...]]:
    """Gives the output's shape in space, and a control grid's spacing along each axis."""
    shape = tuple(input.shape)
    if not 3 <= len(shape) <= 5:
        raise ValueError(f"`input` is [N, C, ...] with 1 to 3 axes in space, not of shape {shape}")
    if kind == "coordinates":
        return _check_field("coordinates", tuple(field.shape), shape, output_shape), ()
    if field is not None and control_spacing is None:
        space = _check_field("displacements", tuple(field.shape), shape, output_shape)
    else:
        space = shape[2:] if output_shape is None else _shared.check_shape("output_shape", output_shape)
    if matrices is not None:
        _check_matrices(tuple(matrices.shape), shape, kind == "projective")
    if len(space) != len(shape) - 2:
        raise ValueError(f"`output_shape` is {output_shape}, which does not suit `input` of shape {shape}")
    if control_spacing is None:
        return space, ()
    points = _check_field("displacements", tuple(field.shape), shape, None)
    return space, _check_control_grid(points, space, control_spacing)


def _check_matrices(shape: _Shape, input_shape: _Shape, projective: bool) -> None:
    items, axes = input_shape[0], len(input_shape) - 2
    rows = [axes + 1] if projective else [axes, axes + 1]
    if len(shape) != 3 or shape[0] not in (1, items) or shape[1] not in rows or shape[2] != axes + 1:
        raise ValueError(f"`matrices` has the shape {shape}, not [{items}, {rows[0]}, {axes + 1}]")


def _check_field(name: str, shape: _Shape, input_shape: _Shape, output_shape: Sequence[int] | None) -> _Shape:
    """Gives its shape in space."""
    items, axes = input_shape[0], len(input_shape) - 2
    has_rank = len(shape) >= 3 if name == "coordinates" else len(shape) == len(input_shape)
    if not has_rank or shape[0] not in (1, items) or shape[1] != axes:
        raise ValueError(
            f"`{name}` has the shape {shape}, not [{items}, {axes}, ...] for `input` of {input_shape}"
        )
    if output_shape is not None and tuple(output_shape) != shape[2:]:
        hint = ": for a control grid, pass `control_spacing`" if name == "displacements" else ""
        raise ValueError(
            f"`output_shape` is {output_shape}, which does not suit `{name}` of shape {shape}{hint}"
        )
    return shape[2:]


def _check_control_grid(points: _Shape, space: _Shape, given: Any) -> tuple[float, ...]:
    """Gives its spacing along each axis."""
    steps = given if isinstance(given, (tuple, list, np.ndarray)) else [given] * len(space)
    if len(steps) != len(space) or not all(
        isinstance(step, (int, float, np.number)) and 1 <= step <= 1e9 for step in steps
    ):
        raise ValueError(
            f"`control_spacing` is a number of 1 or more, or one for each of {len(space)} axes, not {given!r}"
        )
    least = tuple(max(math.ceil((side - 1) / step), 1) + 3 for side, step in zip(space, steps, strict=True))
    if any(count < needed for count, needed in zip(points, least, strict=True)):
        raise ValueError(
            f"`displacements` has {points} control points, and an output of {space} needs {least} at this spacing"
        )
    return tuple(float(step) for step in steps)


@in_default_float_mode
def _warn_if_projective(maps: AnyArray, space: _Shape) -> None:
    """Rounding errors in a last row, such as an inversion leaves, do not count."""
    matrices = on_host("matrices", maps) if hasattr(maps, "__array__") else np.from_dlpack(maps)
    last_rows = matrices[:, -1].astype(np.float64)
    last_rows[:, -1] -= 1
    # The most by which each item's divisor can differ from 1 within the output.
    deviations = np.abs(last_rows) @ [*(max(side, 1) for side in space), 1]
    is_affine = (
        deviations
        <= 16 * np.finfo(np.float64 if dtype_of("matrices", maps).itemsize == 8 else np.float32).eps
    )
    if not is_affine.all():
        item = is_affine.argmin()
        warn(
            f"the last row of `matrices[{item}]` is {matrices[item, -1].tolist()}, which is not affine, and it is "
            "ignored: pass projective=True to divide by it"
        )
