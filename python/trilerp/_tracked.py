"""`ndimage`'s functions, where a framework tracks an array: each is a warp of one item with one channel."""

from collections.abc import Sequence
from typing import Any, TypeAlias

from . import _native
from ._call import AnyArray
from ._devices import Device
from ._frameworks import Framework, result_type, sampling_of
from ._resampling import ArgumentError

_Style: TypeAlias = tuple[int, str, complex, bool]


def _warp_axes(
    framework: Framework,
    input: AnyArray,
    output: Any,
    shape: Sequence[int],
    axes: Sequence[int] | None,
    sampling: Any,
) -> AnyArray:
    """Warps `axes`, or all of them, with a map that has no array."""
    input = framework.as_own(input, [input])
    dtype = result_type(framework, input, output)
    if axes is None:
        return framework.warp(input[None], None, None, shape, dtype, sampling)[0]
    last = tuple(range(-len(axes), 0))
    moved = framework.xp.moveaxis(input, tuple(axes), last)[None]
    result = framework.warp(moved, None, None, tuple(shape[axis] for axis in axes), dtype, sampling)[0]
    # Flattening puts it in C order, which any other result has.
    return framework.xp.moveaxis(result, last, tuple(axes)).reshape(-1).reshape(shape)


def by_matrix(
    framework: Framework,
    input: AnyArray,
    output: Any,
    shape: Sequence[int],
    axes: Sequence[int] | None,
    style: _Style,
    device: Device | str | None,
    points: "_native._Points",
) -> AnyArray:
    parts: Any = points if len(points) == 3 else points[-1]
    numbers = tuple(float(number) for part in parts for number in part)
    count = len(input.shape) if axes is None else len(axes)
    sampling = sampling_of("scaling" if len(points) == 3 else "rows", count, style, device, numbers)
    return _warp_axes(framework, input, output, shape, axes, sampling)


def prefiltered(
    framework: Framework,
    input: AnyArray,
    output: Any,
    axes: Sequence[int],
    order: int,
    mode: str,
    device: Device | str | None,
) -> AnyArray:
    sampling = sampling_of("prefilter", len(axes), (order, mode, 0.0, True), device)
    return _warp_axes(framework, input, output, tuple(input.shape), axes, sampling)


def by_coordinates(
    framework: Framework,
    input: Any,
    coordinates: Any,
    output: Any,
    style: _Style,
    device: Device | str | None,
) -> AnyArray:
    input, coordinates = (framework.as_own(each, [input, coordinates]) for each in (input, coordinates))
    rank, space = len(input.shape), tuple(coordinates.shape[1:])
    if (
        not 1 <= rank <= 3
        or not space
        or coordinates.shape[0] != rank
        or framework.is_complex(coordinates.dtype)
    ):
        raise ArgumentError(
            f"`coordinates` is real and [axes, ...] for an input of 1 to 3 axes, not {tuple(coordinates.shape)} for {rank}"
        )
    sampling = sampling_of("coordinates", rank, style, device)
    return framework.warp(
        input[None], None, coordinates, space, result_type(framework, input, output), sampling
    )[0]


def by_tracked_matrix(
    framework: Framework,
    input: Any,
    matrix: Any,
    offset: Any,
    output: Any,
    shape: Sequence[int],
    style: _Style,
    device: Device | str | None,
) -> AnyArray:
    """As `affine_transform`, whose matrix or offset is tracked."""
    xp, given = framework.xp, [input, matrix, offset]
    input, matrix, offset = (framework.as_own(each, given) for each in given)
    rank = len(input.shape)
    if len(matrix.shape) == 1:
        matrix = xp.diag(matrix)
    if tuple(matrix.shape) == (rank, rank) and tuple(offset.shape) in [(), (rank,)]:
        matrix = xp.concatenate([matrix, xp.broadcast_to(offset, (rank,))[:, None]], axis=1)
    if tuple(matrix.shape) not in [(rank, rank + 1), (rank + 1, rank + 1)] or len(shape) != rank or rank > 3:
        raise ArgumentError(
            f"a `matrix`, an `offset` or a `shift` that is tracked needs an input of 1 to 3 axes, an output of as many, "
            f"and one row or number for each. The input has {rank}, the output {len(shape)}, and the offset or shift "
            f"the shape {tuple(offset.shape)}"
        )
    sampling = sampling_of("affine", rank, style, device)
    return framework.warp(
        input[None], matrix[:rank], None, shape, result_type(framework, input, output), sampling
    )[0]
