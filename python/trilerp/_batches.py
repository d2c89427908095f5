"""Resampling a batch, with a map for each item."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from . import _native
from . import _resampling as _shared
from ._call import AnyArray, as_array, dtype_of, is_on_host, warn
from ._devices import Device
from ._float_mode import in_default_float_mode
from ._repeats import repeat

_Shape: TypeAlias = tuple[int, ...]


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
) -> AnyArray:
    """Resamples `[N, C, ...]`, with `k` = 1 to 3 axes in space and any number of channels. Up to order 1 it is one launch.

    Each channel of item `n` is what `ndimage.affine_transform` gives with `matrices[n]`, or `ndimage.map_coordinates`
    with `coordinates[n]`. `matrices` is `[N, k, k + 1]`, with the offsets last, or `[N, k + 1, k + 1]`, whose last rows
    are ignored. `coordinates` is `[N, k, ...]`. With 1 for `N`, all items share one map.

    With `projective`, `matrices` is `[N, k + 1, k + 1]`, and each point is divided by what the last row gives.
    Without it, a last row that is not `[0, ..., 0, 1]` draws a warning, unless the matrices are on a GPU.

    >>> batch = np.float32([[[0, 10, 20]], [[0, 10, 20]]])
    >>> resample(batch, matrices=[[[1, 0.5]], [[-1, 2]]]).tolist()
    [[[5.0, 15.0, 0.0]], [[20.0, 10.0, 0.0]]]
    >>> resample(batch[:1], matrices=[[[1, 0], [0, 2]]], projective=True).tolist()
    [[[0.0, 5.0, 10.0]]]
    """
    if (matrices is None) == (coordinates is None):
        raise TypeError("give either `matrices` or `coordinates`")
    if projective and matrices is None:
        raise TypeError("`projective` applies to `matrices`, not to `coordinates`")
    name = "matrices" if coordinates is None else "coordinates"
    maps = as_array(matrices if coordinates is None else coordinates)
    settings = name, output_shape, (order, mode, cval, prefilter), device, projective
    result = repeat(_resample, (input, maps), output, settings)
    # To read matrices on a GPU, the call would have to wait for it.
    if coordinates is None and not projective and maps.shape[1] == maps.shape[2] and is_on_host(name, maps):
        _warn_if_projective(maps, tuple(result.shape[2:]))
    return result


@in_default_float_mode
def _resample(
    input: AnyArray,
    maps: AnyArray,
    output: Any,
    name: str,
    output_shape: Sequence[int] | None,
    style: tuple[int, str, complex, bool],
    device: Device | str | None,
    projective: bool,
) -> AnyArray:
    input = as_array(input)
    shape = tuple(input.shape)
    if not 3 <= len(shape) <= 5:
        raise ValueError(f"`input` is [N, C, ...] with 1 to 3 axes in space, not of shape {shape}")
    for subject, array in [("input", input), (name, maps)]:
        if dtype_of(subject, array).kind == "c":
            raise TypeError(f"`{subject}` cannot be complex")
    if name == "matrices":
        space = _check_matrices(tuple(maps.shape), shape, output_shape, projective)
    else:
        space = _check_coordinates(tuple(maps.shape), shape, output_shape)

    arrays = _shared.Arrays(input, output, (*shape[:2], *space), device, **{name: maps})
    tensor = arrays.call.take(name, maps, stays=arrays.call.streams_tiles)
    axes = len(shape) - 2
    # The engine lists x first. The channels get an axis of length 1, so they share their item's map.
    points: _native._Points
    if name == "matrices":
        rows = axes + 1 if projective else axes
        points = tensor.flipped(1, rows).flipped(2, axes + 1).arranged([0, None, 1, 2]), bool(projective)
    else:
        points = (tensor.flipped(1, axes).arranged([0, None, *range(2, len(maps.shape)), 1]),)
    return _shared.Style(*style).run(arrays, points)


def _check_matrices(
    shape: _Shape, input_shape: _Shape, output_shape: Sequence[int] | None, projective: bool
) -> _Shape:
    """Gives the output's shape in space."""
    items, axes = input_shape[0], len(input_shape) - 2
    rows = [axes + 1] if projective else [axes, axes + 1]
    if len(shape) != 3 or shape[0] not in (1, items) or shape[1] not in rows or shape[2] != axes + 1:
        raise ValueError(f"`matrices` has the shape {shape}, not [{items}, {rows[0]}, {axes + 1}]")
    space = input_shape[2:] if output_shape is None else _shared.check_shape("output_shape", output_shape)
    if len(space) != axes:
        raise ValueError(f"`output_shape` is {output_shape}, which does not suit `matrices` of shape {shape}")
    return space


def _check_coordinates(shape: _Shape, input_shape: _Shape, output_shape: Sequence[int] | None) -> _Shape:
    """Gives the output's shape in space."""
    items, axes = input_shape[0], len(input_shape) - 2
    if len(shape) < 3 or shape[0] not in (1, items) or shape[1] != axes:
        raise ValueError(f"`coordinates` has the shape {shape}, not [{items}, {axes}, ...]")
    if output_shape is not None and tuple(output_shape) != shape[2:]:
        raise ValueError(
            f"`output_shape` is {output_shape}, which does not suit `coordinates` of shape {shape}"
        )
    return shape[2:]


@in_default_float_mode
def _warn_if_projective(maps: AnyArray, space: _Shape) -> None:
    """Rounding errors in a last row, such as an inversion leaves, do not count."""
    matrices = np.asarray(maps) if hasattr(maps, "__array__") else np.from_dlpack(maps)
    last_rows = matrices[:, -1].astype(np.float64)
    last_rows[:, -1] -= 1
    # The most by which each item's divisor can differ from 1 within the output.
    deviations = np.abs(last_rows) @ [*(max(side, 1) for side in space), 1]
    is_affine = deviations <= 16 * np.finfo(np.float64 if matrices.itemsize == 8 else np.float32).eps
    if not is_affine.all():
        item = is_affine.argmin()
        warn(
            f"the last row of `matrices[{item}]` is {matrices[item, -1].tolist()}, which is not affine, and it is "
            "ignored: pass projective=True to divide by it"
        )
