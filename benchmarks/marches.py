"""Differentiated kernels that march rays through a volume, from PyTorch. Their peers are PyTorch and CUDA by hand."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn import functional

import calls
import trilerp
import trilerp.torch
from calls import Group, Random, Row

FOLDER = Path(__file__).parent
SAMPLER = trilerp.Sampler("linear", "texels", "border=0")
#: For so many leaves.
TITLES = ["the picture", "with the rays' gradient", "with the volume's too"]
#: The bar is 1.3 times the time by hand.
LEAST_RATIO = 1 / 1.3


def fan(side: int, device: str) -> torch.Tensor:
    """Each ray's two ends, in a cube from -1 to 1."""
    u, v = torch.meshgrid(2 * [torch.linspace(-1, 1, side, device=device)], indexing="xy")
    return torch.stack([0.5 * u - 0.2, 0.5 * v, -torch.ones_like(u), u + 0.2, v, torch.ones_like(u)], -1)


def in_pytorch(entry: str, steps: int, volume: Any, ends: Any) -> Any:
    along = ((torch.arange(steps, device=ends.device) + 0.5) / steps)[:, None, None, None]
    points = ends[..., :3] + along * (ends[..., 3:] - ends[..., :3])
    densities = functional.grid_sample(volume[None, None], points[None], align_corners=True)[0, 0]
    if entry == "xray":
        return densities.sum(0)
    depths = densities * (4 / steps)
    return (torch.exp(depths - depths.cumsum(0)) * (1 - torch.exp(-depths)) * densities).sum(0)


def with_gradients(march: Callable[..., Any], volume: Any, ends: Any, seed: Any, leaves: int) -> calls.Call:
    """It gives the picture, or the last of the gradients."""
    volume, ends = volume.detach().requires_grad_(leaves > 1), ends.detach().requires_grad_(leaves > 0)
    if not leaves:
        return lambda: march(volume, ends)
    return lambda: torch.autograd.grad(march(volume, ends), [ends, volume][:leaves], seed)[-1]


def by_hand(volume: Any, ends: Any, seed: Any, steps: int, leaves: int) -> calls.Call:
    """It is told the scale of its sums, and is timed with them left in fixed point."""
    import cupy

    module = cupy.RawModule(code=(FOLDER / "xray.cu").read_text("utf-8"))
    picture, gradient = torch.empty_like(seed), torch.empty_like(ends)
    sums = torch.empty(volume.shape, dtype=torch.int64, device="cuda")
    arrays = [np.uint64(each.data_ptr()) for each in (volume, ends, picture, seed, gradient, sums)]
    kernels = [module.get_function(name) for name in ("picture", "of_rays", "of_both")]

    def call() -> Any:
        if leaves > 1:
            sums.zero_()
        for kernel in [kernels[0], kernels[leaves]][: 1 + (leaves > 0)]:
            kernel((len(seed) // 16,) * 2, (16, 16), (*arrays, np.int32(len(volume)), np.int32(steps)))
        return [picture, gradient, sums][leaves]

    return call


def rows(device: str, entry: str, sizes: tuple[int, int], _: Random | None) -> Iterator[Row]:
    side, steps = sizes
    volume, ends = torch.rand((steps,) * 3, device=device), fan(side, device)
    seed = torch.randn(side, side, device=device)
    kernel = trilerp.Kernel.from_file(FOLDER / "xray.wgsl", entry)
    function = trilerp.torch.function(kernel, (side, side), outputs={"picture": (side, side)})

    def ours(volume: Any, ends: Any) -> Any:
        return function(volume=volume, smp=SAMPLER, ends=ends, steps=steps)

    for leaves, title in enumerate(TITLES):
        own, theirs = (
            with_gradients(each, volume, ends, seed, leaves)
            for each in (ours, partial(in_pytorch, entry, steps))
        )
        has_hand = device == "cuda" and entry == "xray"
        peers = {"CUDA": by_hand(volume, ends, seed, steps, leaves) if has_hand else None, "PyTorch": theirs}
        # A sample within rounding of a texel's centre takes the slope of either side.
        tolerance = float(theirs().abs().mean()) * (0.3 if leaves == 1 else 2e-3)
        yield Row(f"{side}² rays, {title}", own, peers, tolerance, theirs)
        if device == "cuda":
            print(
                f"  memory beyond the inputs: {calls.peak_mebibytes(own)} MiB, and PyTorch {calls.peak_mebibytes(theirs)}"
            )


def run(device: str, name_filter: str, seed: int | None) -> bool:
    is_gpu = device == "cuda"
    sizes = (512, 256) if is_gpu else (128, 128)
    groups = [
        Group(
            "An X-ray",
            "CUDA" if is_gpu else "PyTorch",
            partial(rows, device, "xray", sizes),
            LEAST_RATIO * is_gpu,
        ),
        Group("A march with absorption", "PyTorch", partial(rows, device, "absorb", sizes)),
    ]
    return calls.run(groups, name_filter, seed, torch.cuda.synchronize if is_gpu else lambda: None)
