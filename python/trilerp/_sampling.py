"""A warp of a batch and its adjoint, between arrays that exist. `resample`, PyTorch and JAX all come here.

The input is `[..., C, ...]`: any axes of items, one of channels, and then those of space. A map has the same axes of
items, each of which may have a length of 1.
"""

from collections.abc import Sequence
from typing import NamedTuple

from . import _native
from ._call import AnyArray, Call
from ._resampling import Style

GRID_UNITS = ("centres", "edges", "pixels")


class Sampling(NamedTuple):
    """All of a warp but its arrays, in types that an operator's schema can hold."""

    # Where the points come from:
    #   coordinates           a field `[..., axis, ...]`
    #   one of `GRID_UNITS`   a field `[..., ..., axis]`, x first
    #   affine, projective    matrices, or a field of displacements, or both; `numbers` is a control grid's spacing
    #   rows, scaling         `numbers`, which are those of `ndimage`'s one matrix
    #   prefilter             nowhere: it is `spline_filter`
    map: str
    axes: int
    order: int
    # SciPy's mode, or for a grid the words of a sampler.
    mode: str
    fill: float
    prefilter: bool
    numbers: Sequence[float] = ()
    # How often the result is differentiated by each of the field's coordinates.
    derivative: Sequence[int] = ()
    float_atomics: bool = False
    device: str | None = None


def as_map(
    sampling: Sampling, items: int, matrices: _native.Tensor | None, field: _native.Tensor | None
) -> tuple[_native.Tensor | None, _native.Tensor | None]:
    """The engine lists x first. The channels get an axis of length 1, so they share their item's map."""
    axes, lead = sampling.axes, [*range(items), None]
    if matrices is not None:
        rows = axes + (sampling.map == "projective")
        matrices = (
            matrices.flipped(items, rows).flipped(items + 1, axes + 1).arranged([*lead, items, items + 1])
        )
    if field is not None and sampling.map in GRID_UNITS:
        field = field.arranged([*lead, *range(items, len(field.shape))])
    elif field is not None:
        field = field.flipped(items, axes).arranged([*lead, *range(items + 1, len(field.shape)), items])
    return matrices, field


def native_warp(
    sampling: Sampling, items: int, matrices: _native.Tensor | None, field: _native.Tensor | None
) -> _native.Warp:
    matrices, field = as_map(sampling, items, matrices, field)
    axes, numbers = sampling.axes, list(sampling.numbers)
    derivative = [*sampling.derivative] or [0] * axes
    style = Style(sampling.order, sampling.mode, sampling.fill, sampling.prefilter)
    if field is not None and sampling.map in GRID_UNITS:
        warp = _native.Warp.of_grid(field, sampling.map, sampling.mode, sampling.fill, sampling.prefilter)
        return warp.differentiated([*derivative, 0, 0][:3])
    if field is not None and sampling.map == "coordinates":
        return style.warp((field,), False).differentiated([*derivative[::-1], 0, 0][:3])
    if sampling.map == "scaling":
        return style.warp((numbers[:axes], numbers[axes:-axes], numbers[-axes:]), False)
    if sampling.map == "rows":
        width = len(numbers) // axes
        return style.warp((width - 1, [numbers[row * width :][:width] for row in range(axes)]), False)
    warp = style.warp((0, []) if matrices is None else (matrices, sampling.map == "projective"), False)
    return warp if field is None else warp.displaced(field, numbers)


def _take(
    sampling: Sampling, stream: int | None, read: dict[str, AnyArray], written: dict[str, AnyArray]
) -> tuple[Call, dict[str, _native.Tensor]]:
    arrays = {name: array for name, array in {**read, **written}.items() if array is not None}
    call = Call(arrays, sampling.device, stream=stream)
    return call, {name: call.take(name, array, is_written=name in written) for name, array in arrays.items()}


def fill_values(
    input: AnyArray,
    matrices: AnyArray,
    field: AnyArray,
    output: AnyArray,
    sampling: Sampling,
    stream: int | None,
) -> None:
    """`stream` is that of a callback's arrays, which are not their library's own."""
    call, taken = _take(
        sampling, stream, {"input": input, "matrices": matrices, "field": field}, {"output": output}
    )
    if sampling.map == "prefilter":
        arrays = taken["input"], taken["output"]
        _native.spline_filter(call.native, call.waits, arrays, sampling.axes, sampling.order, sampling.mode)
    else:
        warp = native_warp(
            sampling, len(input.shape) - sampling.axes - 1, taken.get("matrices"), taken.get("field")
        )
        warp.run(call.native, call.waits, taken["input"], taken["output"], None)
    call.finish()


def fill_gradients(
    gradient: AnyArray,
    input: AnyArray,
    matrices: AnyArray,
    field: AnyArray,
    results: Sequence[AnyArray],
    sampling: Sampling,
    stream: int | None,
) -> None:
    """`results` has room for the gradients of the input, the matrices and the field, or `None`."""
    read = {"gradient": gradient, "input": input, "matrices": matrices, "field": field}
    call, taken = _take(
        sampling, stream, read, dict(zip(["of_input", "of_matrices", "of_field"], results, strict=True))
    )
    if sampling.map == "prefilter":
        arrays = taken["gradient"], taken["of_input"]
        _native.spline_filter_adjoint(
            call.native, call.waits, arrays, sampling.axes, sampling.order, sampling.mode
        )
    else:
        items = len(input.shape) - sampling.axes - 1
        of_matrices, of_field = as_map(sampling, items, taken.get("of_matrices"), taken.get("of_field"))
        is_displaced = sampling.map in ("affine", "projective")
        native_warp(sampling, items, taken.get("matrices"), taken.get("field")).run_adjoint(
            call.native,
            call.waits,
            (taken["input"], taken["gradient"]),
            [taken.get("of_input"), *([of_matrices, of_field] if is_displaced else [of_field, None])],
            sampling.float_atomics,
        )
    call.finish()
