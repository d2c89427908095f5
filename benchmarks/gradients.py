"""`grid_sample` with its gradients, and a step of deformable registration, beside PyTorch."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import torch
from torch.nn import functional

import calls
import trilerp
from calls import Group, Random, Row
from inputs import DRAWN_ROWS, Shape, draw_shape, field, label, torch_grid
from trilerp.torch import grid_sample


@dataclass
class Work:
    shape: Shape
    #: The sides of a grid of scattered points. Any other grid is smooth, and has the input's.
    scattered: Shape = ()
    dtype: torch.dtype = torch.float32
    is_channels_last: bool = False
    mode: str = "bilinear"

    def name(self) -> str:
        remarks = [
            self.scattered and f"{label(self.scattered)} scattered points",
            self.dtype != torch.float32 and str(self.dtype).removeprefix("torch."),
            self.is_channels_last and "channels last",
            self.mode != "bilinear" and self.mode,
        ]
        return ", ".join([label(self.shape), *(str(remark) for remark in remarks if remark)])

    def tensors(self, device: str) -> tuple[Any, Any]:
        items, space = self.shape[0], self.shape[2:]
        input = torch.rand(self.shape, device=device)
        if self.is_channels_last:
            input = input.movedim(1, -1).contiguous().movedim(-1, 1)
        if self.scattered:
            grid = torch.rand(items, *self.scattered, len(space), device=device) * 2 - 1
        else:
            grid = torch_grid(torch.from_numpy(np.stack([field(space, "smooth")] * items)).to(device), space)
        return input.to(self.dtype), grid.to(self.dtype)


GPU_WORK = [
    Work((1, 1, 256, 256, 256)),
    Work((1, 3, 192, 192, 192)),
    Work((8, 64, 256, 256)),
    Work((32, 3, 512, 512)),
    Work((3, 32, 256, 256), (1024, 1024)),
]
OTHER_GPU_WORK = [
    Work((2, 16, 96, 100, 110)),
    Work((4, 2, 1080, 1920)),
    Work((16, 256, 64, 64)),
    Work((16, 3, 500, 500), mode="bicubic"),
    Work((8, 64, 256, 256), dtype=torch.float16),
    Work((32, 3, 512, 512), dtype=torch.float16),
    Work((8, 64, 256, 256), is_channels_last=True),
    Work((32, 3, 512, 512), is_channels_last=True),
]
CPU_WORK = [
    Work((1, 1, 128, 128, 128)),
    Work((1, 3, 96, 96, 96)),
    Work((2, 64, 128, 128)),
    Work((16, 3, 256, 256)),
    Work((3, 32, 64, 64), (256, 256)),
]


def call_of(function: Callable[[], Any], leaves: list[Any], seed: Any) -> calls.Call:
    """With leaves, it is the backward pass, and gives the first one's gradient."""
    if not leaves:
        return function
    result = function()
    return lambda: torch.autograd.grad(result, leaves, seed, retain_graph=True)[0]


def pytorchs_quickest(input: Any, grid: Any, mode: str, leaves: list[Any], seed: Any) -> calls.Call:
    """In 2D on a GPU it calls cuDNN, which is often slower than its own kernels."""
    usual = call_of(partial(functional.grid_sample, input, grid, mode, align_corners=True), leaves, seed)
    if input.is_cpu or input.dim() != 4 or mode != "bilinear":
        return usual
    both = [usual, call_of(partial(torch.grid_sampler_2d, input, grid, 0, 0, True), leaves, seed)]
    return both[np.argmin(calls.least_milliseconds(both, torch.cuda.synchronize))]


def rows(device: str, works: list[Work], gradients: int, random: Random | None) -> Iterator[Row]:
    """With no gradient, the grid's, or both."""
    if random:
        most = 512 if device == "cuda" else 256
        works = [
            Work((*draw_shape(random, 2, 2, 24), *draw_shape(random, 2, 128, most)))
            for _ in range(DRAWN_ROWS)
        ]
    for work in works:
        input, grid = work.tensors(device)
        leaves = [leaf.requires_grad_() for leaf in [input, grid][2 - gradients :]]
        forward = partial(grid_sample, input, grid, work.mode, align_corners=True)
        seed = torch.randn_like(forward())
        ours, theirs = call_of(forward, leaves, seed), pytorchs_quickest(input, grid, work.mode, leaves, seed)
        # A gradient by the grid grows with the side.
        scale = max(work.shape[2:]) * work.shape[1] ** 0.5 if gradients == 1 else 1
        row = Row(work.name(), ours, {"PyTorch": theirs}, 2e-3 * scale)
        if work.dtype != torch.float32:
            # PyTorch computes a half's gradients in halves.
            wide = partial(functional.grid_sample, input.float(), grid.float(), work.mode, align_corners=True)
            row.reference = call_of(wide, leaves, seed.float())
        yield row


def registration(device: str, side: int, _: Random | None) -> Iterator[Row]:
    """The loss, and its gradients by a matrix and by a displacement for each voxel."""
    space = (side,) * 3
    fixed, moving = (
        functional.interpolate(torch.rand(1, 1, 16, 16, 16, device=device), space, mode="trilinear")
        for _ in range(2)
    )
    matrix = (torch.eye(3, 4) + 0.01 * torch.rand(3, 4)).to(device)[None].requires_grad_()
    vectors = (
        torch.from_numpy(field(space, "smooth") - np.indices(space, np.float32))
        .to(device)[None]
        .requires_grad_()
    )
    # The same map in PyTorch's units and order. Its displacements come after the matrix, which spares it a product.
    with torch.no_grad():
        linear, half = matrix[0, :, :3], (side - 1) / 2
        theta = torch.cat(
            [linear.flip(0, 1), (linear.sum(1) + matrix[0, :, 3] / half - 1).flip(0)[:, None]], 1
        )[None]
        offsets = (vectors.movedim(1, -1) @ linear.T / half).flip(-1).contiguous()
    leaves = theta.requires_grad_(), offsets.requires_grad_()

    def ours() -> Any:
        moved = trilerp.resample(moving, matrices=matrix, displacements=vectors, mode="grid-constant")
        torch.autograd.grad(functional.mse_loss(moved, fixed), (matrix, vectors))
        return moved.detach()

    def theirs() -> Any:
        grid = functional.affine_grid(theta, list(fixed.shape), align_corners=True) + offsets
        moved = functional.grid_sample(moving, grid, align_corners=True)
        torch.autograd.grad(functional.mse_loss(moved, fixed), leaves)
        return moved.detach()

    yield Row(label(space), ours, {"PyTorch": theirs})
    if device == "cuda":
        print(
            f"  memory beyond the inputs: {calls.peak_mebibytes(ours)} MiB, and PyTorch {calls.peak_mebibytes(theirs)}"
        )


def run(device: str, name_filter: str, seed: int | None) -> bool:
    def group(title: str, works: list[Work], gradients: int, least: float = 0, mean: float = 0) -> Group:
        return Group(title, "PyTorch", partial(rows, device, works, gradients), least, mean)

    if device == "cpu":
        groups = [
            group("Values", CPU_WORK, 0),
            group("The grid's gradient", CPU_WORK, 1),
            group("Both gradients", CPU_WORK, 2, 1),
            Group("Registration", "PyTorch", partial(registration, device, 128)),
        ]
        return calls.run(groups, name_filter, seed, lambda: None)
    groups = [
        group("Values", GPU_WORK, 0, 0.95, 1.6),
        group("The grid's gradient", GPU_WORK, 1, 0.9, 1.4),
        group("Both gradients", GPU_WORK, 2, 0.7, 1),
        group("Others' values", OTHER_GPU_WORK, 0, 0.95),
        group("Others' gradient by the grid", OTHER_GPU_WORK, 1, 0.9),
        group("Others' two gradients", OTHER_GPU_WORK, 2, 0.7),
        Group("A small call", "PyTorch", lambda _: rows(device, [Work((4, 3, 64, 64))], 0, None), 0.4),
        Group("Registration", "PyTorch", partial(registration, device, 256), 2),
    ]
    return calls.run(groups, name_filter, seed, torch.cuda.synchronize)
