"""Calls from Python on an NVIDIA GPU, made back to back, beside CuPy and PyTorch."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import cupy as cp
import cupyx.scipy.ndimage
import numpy as np

import calls
import trilerp
from calls import Group, Random, Row
from inputs import DRAWN_ROWS, Shape, draw_shape, field, label, noise, rotation, tolerance, torch_grid
from trilerp import ndimage

CUBE = (256,) * 3
DOUBLE_WGSL = """
    var<storage> x: array<f32>;
    var<storage, read_write> y: array<f32>;
    @compute @workgroup_size(256) fn main(@builtin(global_invocation_id) id: vec3u) { y[id.x] = 2 * x[id.x]; }"""
DOUBLE_CUDA = (
    'extern "C" __global__ void twice(const float* x, float* y) { y[threadIdx.x] = 2 * x[threadIdx.x]; }'
)


def launches(_: Random | None) -> Iterator[Row]:
    x, y = cp.asarray(noise((256,), "f32")), cp.zeros(256, np.float32)
    launch, raw = trilerp.Kernel(DOUBLE_WGSL).launch(256), cp.RawKernel(DOUBLE_CUDA, "twice")

    def ours() -> Any:
        launch(x=x, y=y)
        return y

    def theirs() -> Any:
        raw((1,), (256,), (x, y))
        return y

    yield Row("two buffers", ours, {"CuPy": theirs})


def cupy_row(name: str, function: str, *arguments: Any, **options: Any) -> Row:
    """Each library gets a matrix where it wants one: trilerp on the host, and CuPy on the GPU."""
    moved = [cp.asarray(each) if isinstance(each, np.ndarray) else each for each in arguments]
    theirs = partial(getattr(cupyx.scipy.ndimage, function), *moved, **options)
    ours = partial(getattr(ndimage, function), *arguments, **options)
    error = tolerance("u8" if arguments[0].dtype.kind == "u" else "f32")
    return Row(f"{function} {label(arguments[0].shape)}{name}", ours, {"CuPy": theirs}, error)


def volume_of(random: Random | None, shape: Shape = CUBE) -> Any:
    return cp.random.random(draw_shape(random, 3, 220, 400) if random else shape, np.float32)


def affine(order: int, shapes: list[Shape], random: Random | None) -> Iterator[Row]:
    for shape in shapes:
        volume = volume_of(random, shape)
        matrix, offset = rotation(volume.shape, random.uniform(-180, 180) if random else 30)
        yield cupy_row("", "affine_transform", volume, matrix, tuple(offset.tolist()), order=order)


def by_field(order: int, random: Random | None) -> Iterator[Row]:
    volume = volume_of(random)
    yield cupy_row("", "map_coordinates", volume, cp.asarray(field(volume.shape, "smooth")), order=order)


def zoom(order: int, random: Random | None) -> Iterator[Row]:
    factor = random.uniform(1.1, 1.7) if random else 1.5
    yield cupy_row(f", by {factor:.2f}", "zoom", volume_of(random), factor, order=order, mode="mirror")


def cubic(random: Random | None) -> Iterator[Row]:
    yield from affine(3, [CUBE], random)
    yield from by_field(3, random)
    yield from zoom(3, random)


def images(random: Random | None) -> Iterator[Row]:
    shape = draw_shape(random, 2, 2000, 5000) if random else (3000, 4000)
    for texel, order in [("RGB8", 1), ("u16", 1), ("f32", 1), ("f32", 3), ("f64", 1)]:
        image = cp.asarray(noise(shape, texel))
        yield cupy_row(f" {texel}, order {order}", "rotate", image, 25, reshape=False, order=order)


def batches(random: Random | None) -> Iterator[Row]:
    import torch

    rows: list[tuple[Shape, str]] = [
        ((1, 1, *CUBE), "smooth"),
        ((1, 3, 192, 192, 192), "smooth"),
        ((8, 64, 256, 256), "smooth"),
        ((32, 3, 512, 512), "smooth"),
        ((3, 32, 256, 256), "random"),
        ((4, 3, 64, 64), "smooth"),
    ]
    if random:
        shapes = [(*draw_shape(random, 2, 1, 32), *draw_shape(random, 2, 64, 512)) for _ in range(DRAWN_ROWS)]
        rows = [(shape, "smooth") for shape in shapes]
    for shape, kind in rows:
        batch, space = torch.rand(shape, device="cuda"), shape[2:]
        points = torch.from_numpy(np.stack([field(space, kind)] * shape[0])).cuda()
        ours = partial(trilerp.resample, batch, coordinates=points, mode="grid-constant")
        theirs = partial(
            torch.nn.functional.grid_sample, batch, torch_grid(points, space), align_corners=True
        )
        yield Row(f"{label(shape)}, {kind} field", ours, {"PyTorch": theirs})


def run(name_filter: str, seed: int | None) -> bool:
    groups = [
        Group("A launch", "CuPy", launches, 0.5),
        Group("Affine maps at order 1", "CuPy", partial(affine, 1, [CUBE, (512,) * 3]), 1.5),
        Group("Fields at order 0", "CuPy", partial(by_field, 0), 1),
        Group("Fields at order 1", "CuPy", partial(by_field, 1), 1.4),
        Group("Zooms at order 1", "CuPy", partial(zoom, 1), 2),
        Group("Those at order 3", "CuPy", cubic, 3.5),
        Group("Images", "CuPy", images),
        Group("Batches", "PyTorch", batches),
    ]
    return calls.run(groups, name_filter, seed, cp.cuda.Device().synchronize)
