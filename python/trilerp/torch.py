"""PyTorch's `grid_sample`, and any kernel as a function. Their gradients have the same bits in every run and on every device."""

import warnings

import torch

from . import _torch_ops
from ._frameworks import check_untracked
from ._sampling import Sampling
from ._torch_function import function

__all__ = ["function", "grid_sample"]

_FILTERS = {
    "bilinear": "linear",
    "nearest": "nearest",
    "bicubic": "keys-0.75",
    "bspline2": "bspline2",
    "bspline": "bspline",
    "bspline4": "bspline4",
    "bspline5": "bspline5",
}
_ADDRESSES = {"zeros": "border", "border": "clamp", "reflection": "mirror-repeat", "circular": "repeat"}
_HALVES = (torch.float16, torch.bfloat16)


def grid_sample(
    input: torch.Tensor,
    grid: torch.Tensor,
    mode: str = "bilinear",
    padding_mode: str = "zeros",
    align_corners: bool | None = None,
    *,
    fill: float = 0.0,
    pixel_units: bool = False,
    prefilter: bool = True,
    float_atomics: bool = False,
) -> torch.Tensor:
    """Samples `input`, `[N, C, ...]` with 1 to 3 axes in space, at the points of `grid`, `[N, ..., axis]` with x first.

    It stands in for `torch.nn.functional.grid_sample`, and takes more:

    - `mode` may be `bspline`, which is cubic, or `bspline2`, `bspline4` or `bspline5`. These pass through the data,
      unless `prefilter` is false.
    - `padding_mode` may be `circular`. With `zeros`, the padding has the value `fill`.
    - With `pixel_units`, the grid holds indices.
    - A `float16` or `bfloat16` input may have a `float32` grid. With `nearest`, the input may hold integers.
    - With `float_atomics`, the input's gradient takes less memory and often less time, but its last bits vary.
    """
    if mode not in _FILTERS:
        raise ValueError(f"grid_sample(): expected mode to be one of {list(_FILTERS)}, but got: '{mode}'")
    if padding_mode not in _ADDRESSES:
        raise ValueError(
            f"grid_sample(): expected padding_mode to be one of {list(_ADDRESSES)}, but got: '{padding_mode}'"
        )
    if not isinstance(fill, float):
        check_untracked("fill", fill)
    if fill != 0 and padding_mode != "zeros":
        raise ValueError(f"grid_sample(): `fill` goes with padding_mode='zeros', not '{padding_mode}'")
    if align_corners is None and not pixel_units and not torch.compiler.is_dynamo_compiling():
        warnings.warn("grid_sample() takes align_corners=False by default: pass it, or True", stacklevel=2)
    _check_shapes(input, grid)
    units = "pixels" if pixel_units else "centres" if align_corners else "edges"
    address = "mirror101" if align_corners and padding_mode == "reflection" else _ADDRESSES[padding_mode]
    sampler = f"{_FILTERS[mode]},{address}"
    sampling = Sampling(
        units, input.dim() - 2, 0, sampler, float(fill), bool(prefilter), (), (), bool(float_atomics)
    )
    return _torch_ops.warp(
        input, None, grid, tuple(grid.shape)[1:-1], _result_type(input, grid, mode), sampling
    )


def _check_shapes(input: torch.Tensor, grid: torch.Tensor) -> None:
    if not (isinstance(input, torch.Tensor) and isinstance(grid, torch.Tensor)):
        raise TypeError(
            f"grid_sample() takes two tensors, not {type(input).__name__} and {type(grid).__name__}"
        )
    sides, points = input.shape, grid.shape
    if input.device != grid.device:
        expected = f"input and grid to be on same device, not on {input.device} and {grid.device}"
    elif input.layout != torch.strided or grid.layout != torch.strided:
        expected = "input and grid to have torch.strided layout"
    elif sides and points and sides[0] != points[0]:
        expected = "grid and input to have same batch size"
    elif len(sides) > 2 and points and points[-1] != len(sides) - 2:
        expected = f"grid to have size {len(sides) - 2} in last dimension"
    elif not 3 <= len(sides) <= 5 or len(points) != len(sides):
        expected = "3D, 4D or 5D input and grid with same number of dimensions"
    elif 0 in sides and 0 in sides[2:]:
        expected = "input to have non-empty spatial dimensions"
    else:
        return
    raise RuntimeError(f"grid_sample(): expected {expected}. They have the shapes {sides} and {points}")


def _result_type(input: torch.Tensor, grid: torch.Tensor, mode: str) -> torch.dtype:
    image, points = input.dtype, grid.dtype
    if image.is_complex or not points.is_floating_point:
        raise NotImplementedError(
            f"grid_sample() is not implemented for an input of {image} and a grid of {points}"
        )
    if not image.is_floating_point:
        if mode != "nearest":
            raise NotImplementedError(
                f"grid_sample() is not implemented for {image}, except with mode='nearest'"
            )
        return image
    # Autocast has PyTorch's own function compute in `float32` on a CPU, and in the wider type elsewhere.
    if torch.float64 not in (image, points) and torch.is_autocast_enabled("cpu" if input.is_cpu else "cuda"):
        return torch.float32 if input.is_cpu else torch.promote_types(image, points)
    if image != points and not (image in _HALVES and points == torch.float32):
        raise RuntimeError(f"grid_sample(): expected scalar type {image} for the grid, but found {points}")
    return image
