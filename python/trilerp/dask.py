"""`affine_transform`, `map_coordinates`, `rotate` and `zoom` for Dask and Zarr arrays. Each output chunk reads only the input that it needs.

They give Dask arrays, with the bits of one call of `trilerp.ndimage`.

>>> ramp = da.arange(8.0, chunks=2)
>>> affine_transform(ramp, [0.5], order=1).compute().tolist()
[0.0, 0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 3.5]
"""

import functools
import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import dask.array as da
import numpy as np
from dask.base import compute, tokenize
from dask.delayed import delayed
from dask.highlevelgraph import HighLevelGraph
from numpy.typing import NDArray

from . import _native, _scipy_maps
from . import _resampling as _shared
from ._arrays import lend, part_of
from ._call import AnyArray, Call
from ._devices import host
from ._float_mode import in_default_float_mode

__all__ = ["affine_transform", "map_coordinates", "rotate", "zoom"]

_Region: TypeAlias = tuple[tuple[int, int], ...]
_Shape: TypeAlias = tuple[int, ...]


@dataclass(frozen=True)
class _Run:
    """Indices along one axis that go up or down by one, inside one chunk."""

    chunk: int
    source: slice
    destination: slice


def _runs(indices: Sequence[int], chunks: Sequence[int]) -> Iterator[_Run]:
    """Splits the indices that a window needs into slices of the chunks, whose sizes are `chunks`."""
    wanted = np.asarray(indices)
    starts = np.cumsum([0, *chunks])
    owners = np.searchsorted(starts, wanted, "right") - 1
    steps = np.diff(wanted)
    # A run ends where the indices jump, enter another chunk, or reverse at a mirrored edge.
    reverses = steps * np.append(0, steps[:-1]) == -1
    breaks = (np.abs(steps) != 1) | (np.diff(owners) != 0) | reverses
    for first, end in itertools.pairwise([0, *(np.flatnonzero(breaks) + 1).tolist(), len(wanted)]):
        low, high = sorted((wanted[[first, end - 1]] - starts[owners[first]]).tolist())
        rises = wanted[first] <= wanted[end - 1]
        yield _Run(
            int(owners[first]),
            slice(low, high + 1),
            slice(first, end) if rises else slice(end - 1, first - 1 if first else None, -1),
        )


@dataclass(frozen=True)
class _Job:
    """The arguments that all tasks share. With no `points`, each task gets a chunk of coordinates."""

    style: _shared.Style
    points: "_native._Points | None"
    source: tuple[_Shape, np.dtype[Any]]
    result: tuple[_Shape, np.dtype[Any]]
    device: str | None
    # The axes that `points` takes, if not all.
    plane: tuple[int, ...] = ()

    def _order(self) -> list[int]:
        """The axes as the warp has them, with its own last."""
        return [*(axis for axis in range(len(self.source[0])) if axis not in self.plane), *self.plane]

    def plan(
        self, region: _Region, coordinates: _native.Tensor | None
    ) -> tuple[_native.Warp, "_native._Piece"]:
        """The warp for one region of the output, and the shapes and types of the whole arrays."""
        source_shape, source_type = self.source
        result_shape, result_type = self.result
        points = self.points
        if points is None:
            assert coordinates is not None
            # A chunk of coordinates is a whole warp of its own.
            points = _shared.field_points(coordinates)
            result_shape = tuple(coordinates.shape[1:])
            region = tuple((0, side) for side in result_shape)
        is_complex = source_type.kind == "c"

        def ordered(each: Sequence[Any], of_parts: Any) -> list[Any]:
            """The real and imaginary parts are an axis, just before those that the warp takes."""
            axes = [each[axis] for axis in self._order()] if self.plane else list(each)
            return [*axes[: -len(self.plane)], *[of_parts] * is_complex, *axes[-len(self.plane) :]]

        piece = (
            (ordered(source_shape, 2), part_of(source_type)),
            (ordered(result_shape, 2), part_of(result_type)),
            ordered(region, (0, 2)),
        )
        return self.style.warp(points, is_complex), piece

    def runs(
        self, region: _Region, chunks: Sequence[Sequence[int]], coordinates: Any = None
    ) -> list[list[_Run]]:
        """What a region of the output reads, along each of the input's axes."""
        field = (
            None if coordinates is None else lend(np.asarray(coordinates, coordinates.dtype.name, order="C"))
        )
        warp, piece = self.plan(region, field)
        indices = warp.indices(host()._native, piece)
        if len(indices) > len(chunks):
            del indices[-len(self.plane or chunks) - 1]
        by_axis = dict(zip(self._order(), indices, strict=True))
        return [list(_runs(by_axis[axis], sizes)) for axis, sizes in enumerate(chunks)]

    def fill(
        self, region: _Region, runs: list[list[_Run]], chunk_at: Callable[[_Shape], Any], coordinates: Any
    ) -> NDArray[Any]:
        """Gathers the runs into one window of the input, and computes the region from it."""
        window = np.empty(
            [sum(run.source.stop - run.source.start for run in axis) for axis in runs], self.source[1].name
        )
        for box in itertools.product(*runs):
            window[tuple(run.destination for run in box)] = chunk_at(tuple(run.chunk for run in box))[
                tuple(run.source for run in box)
            ]
        result = np.empty([end - start for start, end in region], self.result[1])
        call = Call({}, self.device)
        warp, piece = self.plan(
            region, None if coordinates is None else call.take("coordinates", np.asarray(coordinates))
        )
        source, destination = call.take("input", window), call.take("output", result, is_written=True)
        if self.plane:
            source, destination = (_shared.with_last(tensor, self.plane) for tensor in (source, destination))
        call.run(warp, source, destination, piece)
        return result


def _from_store(job: _Job, region: _Region, store: Any, coordinates: Any) -> NDArray[Any]:
    runs = job.runs(region, [[side] for side in store.shape], coordinates)
    return job.fill(region, runs, lambda _: store, coordinates)


def _from_chunks(
    job: _Job,
    region: _Region,
    runs: list[list[_Run]],
    block_ids: list[_Shape],
    coordinates: Any,
    *chunks: Any,
) -> NDArray[Any]:
    return job.fill(region, runs, dict(zip(block_ids, chunks, strict=True)).__getitem__, coordinates)


def _build(job: _Job, input: Any, chunks: Any, coordinates: Any = None) -> da.Array:
    if 0 in job.result[0]:
        return da.empty(job.result[0], dtype=job.result[1])
    name = f"trilerp-{tokenize(job, input, chunks, coordinates)}"
    block_ids = list(np.ndindex(*map(len, chunks)))
    regions = list(
        itertools.product(*(itertools.pairwise(itertools.accumulate(axis, initial=0)) for axis in chunks))
    )
    fields = [None if coordinates is None else (coordinates.name, 0, *block_id) for block_id in block_ids]
    layer: dict[Any, Any] = {}
    if not isinstance(input, da.Array):
        for block_id, region, field in zip(block_ids, regions, fields, strict=True):
            layer[name, *block_id] = functools.partial(_from_store, job, region, input), field
    else:
        if coordinates is None:
            needs = [job.runs(region, input.chunks) for region in regions]
        else:
            blocks = zip(regions, coordinates.to_delayed().ravel(), strict=True)
            needs = compute(
                *(
                    delayed(functools.partial(job.runs, region, input.chunks))(block)
                    for region, block in blocks
                )
            )
        for block_id, region, field, runs in zip(block_ids, regions, fields, needs, strict=True):
            read = list(itertools.product(*(sorted({run.chunk for run in axis}) for axis in runs)))
            layer[name, *block_id] = (
                functools.partial(_from_chunks, job, region, runs, read),
                field,
                *((input.name, *chunk) for chunk in read),
            )
    used = [array for array in (input, coordinates) if isinstance(array, da.Array)]
    return da.Array(
        HighLevelGraph.from_collections(name, layer, used),
        name,
        chunks,
        meta=np.empty((0,) * len(chunks), job.result[1]),
    )


def _job(
    input: AnyArray,
    style: _shared.Style,
    points: "_native._Points | None",
    shape: _Shape,
    output: Any,
    device: str | None,
) -> _Job:
    dtype = _shared.element_type("input", input)
    if hasattr(output, "chunks") or isinstance(output, np.ndarray):
        raise TypeError("`output` can only be a type here: store the lazy result, as with its to_zarr")
    wanted = _shared.output_type(output, dtype)
    _shared.check_output_type(wanted, dtype)
    # A bad argument is reported now, not by a worker.
    style.warp((0, []), dtype.kind == "c")
    return _Job(
        style,
        points,
        (_shared.check_shape("input.shape", input.shape), dtype),
        (shape, wanted),
        device,
    )


def _as_input(input: Any) -> Any:
    """An array in memory would travel with every task, unless it is cut into chunks."""
    if isinstance(input, da.Array) and np.isnan(input.shape).any():
        raise ValueError("`input` has chunks of unknown size: call its compute_chunk_sizes first")
    return (
        da.from_array(np.asarray(input))
        if isinstance(input, np.ndarray) or not hasattr(input, "dtype")
        else input
    )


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
    output_chunks: Any = None,
    device: str | None = None,
) -> da.Array:
    """As `trilerp.ndimage.affine_transform`, where `output` can only be a type. The chunks default to the input's.

    Given a Zarr array, or any other that slices, each task reads its own window, so workers hold nothing between tasks.
    """
    input = _as_input(input)
    shape = _shared.check_shape("output_shape", input.shape if output_shape is None else output_shape)
    points = _shared.affine_points(matrix, offset, len(input.shape), len(shape))
    return _in_chunks(
        _job(input, _shared.Style(order, mode, cval, prefilter), points, shape, output, device),
        input,
        output_chunks,
    )


def _in_chunks(job: _Job, input: Any, chunks: Any) -> da.Array:
    shape, dtype = job.result
    if chunks is None:
        own = input.chunksize if isinstance(input, da.Array) else getattr(input, "chunks", None)
        chunks = own if own and len(own) == len(shape) else "auto"
    return _build(job, input, da.core.normalize_chunks(chunks, shape, dtype=dtype))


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
    output_chunks: Any = None,
    device: str | None = None,
) -> da.Array:
    """As `trilerp.ndimage.zoom`, with chunks as in `affine_transform`."""
    input = _as_input(input)
    shape, points = _scipy_maps.zoom(input.shape, zoom, mode, grid_mode)
    return _in_chunks(
        _job(input, _shared.Style(order, mode, cval, prefilter), points, shape, output, device),
        input,
        output_chunks,
    )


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
    output_chunks: Any = None,
    device: str | None = None,
) -> da.Array:
    """As `trilerp.ndimage.rotate`, with chunks as in `affine_transform`."""
    input = _as_input(input)
    shape, plane, rows = _scipy_maps.rotate(input.shape, angle, axes, reshape)
    job = _job(input, _shared.Style(order, mode, cval, prefilter), (2, rows), shape, output, device)
    return _in_chunks(replace(job, plane=plane), input, output_chunks)


@in_default_float_mode
def map_coordinates(
    input: AnyArray,
    coordinates: AnyArray,
    output: Any = None,
    order: int = 3,
    mode: str = "constant",
    cval: complex = 0.0,
    prefilter: bool = True,
    *,
    device: str | None = None,
) -> da.Array:
    """As `trilerp.ndimage.map_coordinates`, with the chunks of `coordinates`.

    Given a Dask array as its input, it computes the coordinates once at the call, to learn which chunks each needs.
    """
    input = _as_input(input)
    coordinates = da.asarray(coordinates)
    _shared.check_coordinates(coordinates, len(input.shape))
    coordinates = coordinates.rechunk({0: -1})
    job = _job(
        input,
        _shared.Style(order, mode, cval, prefilter),
        None,
        coordinates.shape[1:],
        output,
        device,
    )
    return _build(job, input, coordinates.chunks[1:], coordinates)
