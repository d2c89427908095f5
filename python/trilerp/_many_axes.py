"""SciPy's resampling along more axes than one warp takes, as several warps."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native
from . import _resampling as _shared
from ._call import AnyArray, is_array, is_on_host, of_same_kind
from ._devices import Device

MOST_AXES = 3
# As far as SciPy pads an array before its prefilter, in the modes that have no exact one.
_PADDING = 12
# No tap of a spline lies farther from the nearest element.
_REACH = 3

_Style: TypeAlias = tuple[int, str, complex, bool]
_Device: TypeAlias = Device | str | None


def _result_type(input: AnyArray, output: Any) -> np.dtype[Any]:
    dtype = _shared.element_type("input", input)
    wanted = (
        _shared.element_type("output", output) if is_array(output) else _shared.output_type(output, dtype)
    )
    _shared.check_output_type(wanted, dtype)
    return wanted


def by_matrix(
    input: AnyArray, output: Any, shape: tuple[int, ...], style: _Style, device: _Device, points: Any
) -> AnyArray:
    output = _shared.as_output(output)
    if len(points) == 2:
        rows = np.array(points[1])
        coordinates = np.tensordot(rows[:, :-1], np.indices(shape), 1) + rows[:, -1].reshape(
            -1, *[1] * len(shape)
        )
        return by_coordinates(input, coordinates, output, style, device)
    # A map along the axes takes three at a time.
    wanted = _result_type(input, output)
    between = (
        wanted if style[0] == 0 else np.result_type(_shared.element_type("input", input), wanted, np.float32)
    )
    for start in range(0, len(shape), MOST_AXES):
        axes = range(start, end := min(start + MOST_AXES, len(shape)))
        result = between if end < len(shape) else output if is_array(output) else wanted
        part = points[0][start:end], points[1][start:end], points[2][start:end]
        input = _shared.warp_by_matrix(
            input, result, (*shape[:end], *input.shape[end:]), axes, style, device, part
        )
    return input


def by_coordinates(
    input: AnyArray, coordinates: AnyArray, output: Any, style: _Style, device: _Device
) -> AnyArray:
    output = _shared.as_output(output)
    wanted = _result_type(input, output)
    if not all(
        is_on_host(name, array) for name, array in {"input": input, "coordinates": coordinates}.items()
    ):
        raise NotImplementedError("on a GPU, a map mixes up to three axes: move the arrays to the CPU")
    data, points = np.asarray(input), np.asarray(coordinates)
    order, mode, cval, prefilter = style
    _shared.Style(*style).warp((0, []), data.dtype.kind == "c")
    values = _Sampler(order, mode, bool(prefilter), device).sample(
        data, points.reshape(len(points), -1), cval
    )
    shape = points.shape[1:]
    result = _shared.warp_by_matrix(
        values.reshape(shape),
        output if is_array(output) else wanted,
        shape,
        [],
        (0, mode, 0, False),
        device,
        (0, []),
    )
    return result if is_array(output) else of_same_kind(result, input)


class _Sampler:
    """Blends the values of the slices along one axis, with weights that a warp of that axis alone gives."""

    def __init__(self, order: int, mode: str, prefilter: bool, device: _Device) -> None:
        self._order, self._mode, self._device = order, mode, device
        self._prefilter = prefilter and order > 1

    def _warp(self, data: NDArray[Any], points: NDArray[Any], style: _Style) -> NDArray[Any]:
        result = np.result_type(data, np.float64)
        arrays = _shared.Arrays(data, result, points.shape[1:], self._device, coordinates=points)
        field = _shared.field_points(arrays.call.take("coordinates", points, stays=arrays.call.streams_tiles))
        return np.asarray(_shared.Style(*style).run(arrays, field))

    def sample(self, data: NDArray[Any], points: NDArray[Any], cval: complex) -> NDArray[Any]:
        order, mode = self._order, self._mode
        if data.ndim <= MOST_AXES:
            return self._warp(data, points, (order, mode, cval, self._prefilter))
        axis = int(np.argmin(data.shape))
        slices, along, others = (
            np.moveaxis(data, axis, 0),
            points[axis : axis + 1],
            np.delete(points, axis, 0),
        )
        if self._prefilter:
            slices, along = self._filtered(slices, along, cval)
        if not len(slices):
            raise ValueError("the source is empty, so there is nothing to sample")

        def weights(values: NDArray[Any], chosen: Any, outside: float = 0) -> NDArray[Any]:
            return self._warp(values, along[:, chosen], (order, mode, outside, False))

        outside = weights(np.zeros(len(slices)), slice(None), 1)
        total = np.where(outside != 0, outside * cval, 0).astype(np.result_type(data, np.float64))
        near = self._points_near(len(slices), along)
        for index, own in enumerate(slices):
            chosen = near(index)
            shares = weights((np.arange(len(slices)) == index).astype(float), chosen)
            chosen, shares = chosen[shares != 0], shares[shares != 0]
            total[chosen] += shares * self.sample(own, others[:, chosen], cval)
        if mode.endswith("constant"):
            # A blend of `cval` with itself may miss it by a last bit.
            for side, coordinates in zip(slices.shape[1:], others, strict=True):
                total[self._is_outside(side, coordinates)] = cval
        return total

    def _is_outside(self, side: int, coordinates: NDArray[Any]) -> NDArray[Any]:
        """Whether no element along an axis counts."""
        margin = 0 if self._mode == "constant" else (self._order + 1) / 2 + _PADDING * self._prefilter
        return ~((coordinates >= -margin) & (coordinates <= side - 1 + margin))

    def _filtered(
        self, slices: NDArray[Any], along: NDArray[Any], cval: complex
    ) -> tuple[NDArray[Any], NDArray[Any]]:
        slices = slices.astype(np.result_type(slices, np.float64))
        if self._mode in ("nearest", "grid-constant"):
            ends = (
                [slices[:1], slices[-1:]] if self._mode == "nearest" else [np.full_like(slices[:1], cval)] * 2
            )
            slices, along = (
                np.concatenate([*[ends[0]] * _PADDING, slices, *[ends[1]] * _PADDING]),
                along + float(_PADDING),
            )
        arrays = _shared.Arrays(slices, None, slices.shape, self._device)
        source, destination = (_shared.with_last(tensor, [0]) for tensor in arrays.take(stays=False))
        _native.spline_filter(
            arrays.call.native, arrays.call.waits, (source, destination), 1, self._order, self._mode
        )
        arrays.call.finish()
        return arrays.result(), along

    def _points_near(self, count: int, along: NDArray[Any]) -> Callable[[int], NDArray[Any]]:
        """Gives the numbers of the points that may reach a slice."""
        mode = "nearest" if self._mode.endswith("constant") else self._mode
        nearest = self._warp(np.arange(count), along, (0, mode, 0, False))
        order = np.argsort(nearest, kind="stable")
        groups = np.split(order, np.searchsorted(nearest[order], np.arange(1, count)))
        return lambda index: np.concatenate(
            [
                groups[other]
                for other in sorted({(index + step) % count for step in range(-_REACH, _REACH + 1)})
            ]
        )
