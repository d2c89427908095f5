"""Calls from Python on a CPU, beside OpenCV, IPP, Pillow, SciPy, SimpleITK and PyTorch."""

import importlib.util
import itertools
import os
from collections.abc import Iterator
from functools import partial
from typing import Any

import cv2
import numpy as np
import scipy.ndimage
from PIL import Image

import calls
import intel_ipp
import trilerp
from calls import Call, Group, Random, Row
from inputs import DRAWN_ROWS, Shape, draw_shape, field, label, noise, rotation, tolerance, torch_grid
from trilerp import ndimage

HD = (1080, 1920)
PHOTO = (3000, 4000)
VOLUME = (150, 170, 190)
COMMON_TEXELS = ("u8", "RGB8", "f32")
INVERSE_LINEAR = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
ROTATION = """
    var src: texture_2d<f32>;
    var smp: sampler;
    var<uniform> matrix: mat3x2f;
    var dst: texture_storage_2d<r32float, write>;

    @compute @workgroup_size(16, 16)
    fn main(@builtin(global_invocation_id) id: vec3u) {
        textureStore(dst, id.xy, textureSampleLevel(src, smp, matrix * vec3(vec2f(id.xy), 1) + 0.5, 0.0));
    }"""


def opencv_matrix(matrix: Any, offset: Any) -> Any:
    return np.column_stack([matrix[::-1, ::-1], offset[::-1]])


def warp_row(shape: Shape, texel: str, degrees: float, scale: float = 1) -> Row:
    image, (matrix, offset) = noise(shape, texel), rotation(shape, degrees, scale)
    output, inverse = np.empty_like(image), opencv_matrix(matrix, offset)
    whole = np.eye(image.ndim, image.ndim + 1)
    whole[:2, :2], whole[:2, -1] = matrix, offset
    ours = partial(ndimage.affine_transform, image, whole, output=output, order=1, mode="nearest")
    opencv = partial(
        cv2.warpAffine, image, inverse, shape[::-1], output, INVERSE_LINEAR, cv2.BORDER_REPLICATE
    )
    peers = {"OpenCV": opencv, "IPP": intel_ipp.warp_affine(image, inverse, output)}
    # In f64, OpenCV rounds its points to 1/32 of a texel.
    error = 1 / 32 if texel == "f64" else tolerance(texel)
    return Row(f"{label(shape)} {texel}, {degrees:.0f} degrees, scale {scale:.2g}", ours, peers, error)


def remap_row(shape: Shape, texel: str, kind: str) -> Row:
    image, points = noise(shape, texel), field(shape, kind)
    output = np.empty_like(image)
    planes, target = (np.moveaxis(np.atleast_3d(array), 2, 0)[None] for array in (image, output))

    def ours() -> Any:
        trilerp.resample(planes, coordinates=points[None], mode="nearest", output=target)
        return output

    opencv = partial(cv2.remap, image, points[1], points[0], cv2.INTER_LINEAR, output, cv2.BORDER_REPLICATE)
    return Row(f"{label(shape)} {texel}, {kind} field", ours, {"OpenCV": opencv}, tolerance(texel))


def warps(random: Random | None) -> Iterator[Row]:
    if random:
        for texel in random.choice(COMMON_TEXELS, DRAWN_ROWS):
            shape = draw_shape(random, 2, 224, 4000)
            yield warp_row(shape, texel, random.uniform(-180, 180), random.uniform(0.7, 1.3))
            yield remap_row(shape, texel, "smooth")
        return
    for shape, texel, degrees in itertools.product([(224, 224), HD, PHOTO], COMMON_TEXELS, [3, 25]):
        yield warp_row(shape, texel, degrees)
    for texel in COMMON_TEXELS:
        yield warp_row(HD, texel, 80)
        yield warp_row(HD, texel, 10, 0.6)
        yield remap_row(HD, texel, "smooth")


def other_warps(random: Random | None) -> Iterator[Row]:
    shape = draw_shape(random, 2, 224, 4000) if random else HD
    for texel in ("u16", "f64"):
        yield warp_row(shape, texel, 25)
    for texel in COMMON_TEXELS:
        yield warp_row(shape, texel, 25, 2)
        yield remap_row(shape, texel, "random")


def resize_row(shape: Shape, texel: str, factor: float) -> Row:
    image, size = noise(shape, texel), [round(side * factor) for side in shape[::-1]]
    factors = (factor, factor, 1)[: image.ndim]
    ours = partial(ndimage.zoom, image, factors, order=1, mode="nearest", grid_mode=True)
    peers: dict[str, Call | None] = {"OpenCV": partial(cv2.resize, image, size)}
    if factor > 1:
        peers["Pillow"] = partial(Image.fromarray(image).resize, size, Image.Resampling.BILINEAR)
    return Row(f"{label(shape)} {texel}, by {factor:.2f}", ours, peers, tolerance(texel))


def resizes(random: Random | None) -> Iterator[Row]:
    if random:
        for texel in random.choice(COMMON_TEXELS, DRAWN_ROWS):
            yield resize_row(draw_shape(random, 2, 224, 3000), texel, 2 ** random.uniform(-2, 1.3))
        return
    for texel, factor in itertools.product(COMMON_TEXELS, [2, 1.3, 0.5, 0.3]):
        yield resize_row(HD, texel, factor)


def scipy_row(name: str, function: str, *arguments: Any, **options: Any) -> Row:
    ours, theirs = (
        partial(getattr(each, function), *arguments, **options) for each in (ndimage, scipy.ndimage)
    )
    return Row(f"{function} {name}", ours, {"SciPy": theirs})


def simple_itk(volume: Any, matrix: Any, offset: Any) -> Call | None:
    """A linear warp."""
    if not importlib.util.find_spec("SimpleITK"):
        return None
    import SimpleITK as itk

    resampler, image = itk.ResampleImageFilter(), itk.GetImageFromArray(volume)
    resampler.SetReferenceImage(image)
    resampler.SetTransform(itk.AffineTransform(matrix[::-1, ::-1].ravel(), offset[::-1].tolist()))
    resampler.SetNumberOfThreads(1)
    return lambda: itk.GetArrayFromImage(resampler.Execute(image))


def volumes(texel: str, random: Random | None) -> Iterator[Row]:
    shape = draw_shape(random, 3, 80, 220) if random else VOLUME
    degrees, factor = (random.uniform(-180, 180), random.uniform(0.8, 1.5)) if random else (30, 1.3)
    volume, turn = noise(shape, texel), rotation(shape, degrees)
    for order in (1, 3):
        name = f"{label(shape)}, order {order}"
        yield scipy_row(name, "affine_transform", volume, *turn, order=order)
        yield scipy_row(f"{name}, by {factor:.2f}", "zoom", volume, factor, order=order)


def volumes_beside_itk(random: Random | None) -> Iterator[Row]:
    for shape in [draw_shape(random, 3, 80, 300)] if random else [VOLUME, (512,) * 3]:
        # ITK's edge lies half a texel further out than SciPy's, which zeros there hide.
        volume, turn = np.pad(noise(tuple(side - 2 for side in shape), "f32"), 1), rotation(shape, 30)
        if not (peer := simple_itk(volume, *turn)):
            raise ImportError("there is no SimpleITK")
        ours = partial(ndimage.affine_transform, volume, *turn, order=1)
        yield Row(f"affine_transform {label(shape)}, order 1", ours, {"SimpleITK": peer}, 2e-3)


def prefilters(random: Random | None) -> Iterator[Row]:
    for shape in (
        [draw_shape(random, 2, 300, 3000), draw_shape(random, 3, 60, 200)] if random else [HD, VOLUME]
    ):
        data = noise(shape, "f64")
        yield scipy_row(label(shape), "spline_filter", data)
        yield scipy_row(f"{label(shape)}, by 0.4", "zoom", data, 0.4)


def small_calls(random: Random | None) -> Iterator[Row]:
    shape = draw_shape(random, 2, 12, 24) if random else (16, 16)
    for texel, order in itertools.product(["f32", "f64"], [1, 3]):
        image, name = noise(shape, texel), f"{label(shape)} {texel}, order {order}"
        points = field(shape, "random")[:, 0, :10].astype(np.float64)
        yield scipy_row(f"{name}, 10 points", "map_coordinates", image, points, order=order)
        yield scipy_row(name, "affine_transform", image, *rotation(shape, 25), order=order)
        yield scipy_row(name, "zoom", image, 1.5, order=order)


def small_calls_with_new_maps(random: Random | None) -> Iterator[Row]:
    """Each call has another matrix, so no plan can be repeated."""
    shape = draw_shape(random, 2, 12, 24) if random else (16, 16)
    image, turns = noise(shape, "f32"), [rotation(shape, degrees) for degrees in np.linspace(1, 89, 2000)]

    def warp_in_turn(module: Any, order: int) -> Call:
        upcoming = itertools.cycle(turns)
        return lambda: module.affine_transform(image, *next(upcoming), order=order)

    for order in (1, 3):
        ours, theirs = (warp_in_turn(module, order) for module in (ndimage, scipy.ndimage))
        yield Row(f"affine_transform {label(shape)} f32, order {order}", ours, {"SciPy": theirs})


def batch_row(shape: Shape) -> Row:
    import torch

    torch.set_num_threads(1)
    batch, space = torch.from_numpy(noise(shape, "f32")), shape[2:]
    points = torch.from_numpy(np.stack([field(space, "smooth")] * shape[0]))
    ours = partial(trilerp.resample, batch, coordinates=points, mode="grid-constant")
    theirs = partial(torch.nn.functional.grid_sample, batch, torch_grid(points, space), align_corners=True)
    return Row(label(shape), ours, {"PyTorch": theirs})


def batches(axes: int, fixed: list[Shape], random: Random | None) -> Iterator[Row]:
    def drawn(random: Random) -> Shape:
        sides = draw_shape(random, 2, 64, 300) if axes == 2 else draw_shape(random, 3, 40, 120)
        return (*draw_shape(random, 2, 1, 24 if axes == 2 else 4), *sides)

    yield from map(batch_row, [drawn(random) for _ in range(DRAWN_ROWS)] if random else fixed)


def own_kernel(device: str, random: Random | None) -> Iterator[Row]:
    shape, degrees = (draw_shape(random, 2, 2000, 4000), random.uniform(-180, 180)) if random else (PHOTO, 25)
    image, inverse = noise(shape, "f32"), opencv_matrix(*rotation(shape, degrees))
    output, sampler = np.empty_like(image), trilerp.Sampler("linear", "texels")
    launch = trilerp.Kernel(ROTATION).launch(shape[::-1], device=device)

    def ours() -> Any:
        launch(src=image, smp=sampler, matrix=inverse.T, dst=output)
        return output

    cv2.setNumThreads(os.cpu_count() or 1)
    opencv = partial(
        cv2.warpAffine, image, inverse, shape[::-1], output, INVERSE_LINEAR, cv2.BORDER_REPLICATE
    )
    yield Row(f"{label(shape)} f32, {degrees:.0f} degrees", ours, {"OpenCV": opencv}, tolerance("f32"))
    cv2.setNumThreads(1)


def run(device: str, name_filter: str, seed: int | None) -> bool:
    """All groups but the last have one thread. With `isa=avx2`, set OPENCV_CPU_DISABLE=AVX512-SKX too."""
    os.environ["TRILERP_DEVICE"] = f"{device}{',' if ':' in device else ':'}threads=1"
    cv2.setNumThreads(1)
    least, mean = (0, 1) if "avx2" in device else (1, 1.5)
    images: list[Shape] = [(8, 64, 128, 128), (16, 3, 256, 256), (32, 1, 224, 224)]
    groups = [
        Group("Linear warps and remaps", "OpenCV", warps, least, mean),
        Group("Other types, shrinking and scattered points", "OpenCV", other_warps),
        Group("Linear resizes", "OpenCV", resizes, 0.5, 1),
        Group("Volumes in f32", "SciPy", partial(volumes, "f32"), 10),
        Group("Volumes in f64", "SciPy", partial(volumes, "f64"), 5),
        Group("Large volumes", "SimpleITK", volumes_beside_itk),
        Group("Prefilters in f64", "SciPy", prefilters, 3),
        Group("Small calls", "SciPy", small_calls, 0.7),
        Group("Small calls, each with a new map", "SciPy", small_calls_with_new_maps, 0.7),
        Group("Batches of images", "PyTorch", partial(batches, 2, images), 1),
        Group(
            "Batches of volumes",
            "PyTorch",
            partial(batches, 3, [(1, 1, 160, 160, 160), (2, 3, 96, 96, 96)]),
            3,
        ),
        Group("A kernel of one's own, on all threads", "OpenCV", partial(own_kernel, device), 1.5),
    ]
    return calls.run(groups, name_filter, seed, lambda: None)
