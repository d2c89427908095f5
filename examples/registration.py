"""Registers one picture onto another by gradient descent: with a matrix first, and then with a B-spline on top.

It needs PyTorch and Pillow, and writes registration.png.
"""

from collections.abc import Callable

import torch
from PIL import Image
from torch import Tensor
from torch.nn import functional

import trilerp

SIDE = 192
SPACING = 24
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


def draw_pair() -> tuple[Tensor, Tensor]:
    """A phantom, `[1, 1, y, x]`, and the same after a turn, a shift and a smooth bend."""
    y, x = torch.meshgrid(2 * [torch.linspace(-1, 1, SIDE, device=DEVICE)], indexing="ij")

    def phantom(y: Tensor, x: Tensor) -> Tensor:
        def ellipse(centre_y: float, centre_x: float, height: float, width: float) -> Tensor:
            return torch.sigmoid(
                80 * height * (1 - torch.hypot((y - centre_y) / height, (x - centre_x) / width))
            )

        folds = torch.cos(9 * torch.atan2(y, x) + 14 * torch.hypot(y, x)) * (1 - ellipse(0, 0, 0.42, 0.3))
        inside = ellipse(0, 0, 0.72, 0.56) * (0.15 * folds - 0.4)
        cavities = ellipse(-0.05, -0.13, 0.25, 0.08) + ellipse(-0.1, 0.14, 0.17, 0.07)
        return (0.95 * ellipse(0, 0, 0.78, 0.62) + inside - 0.4 * cavities)[None, None]

    bent_y, bent_x = y + 0.05 * torch.sin(4 * x), x + 0.06 * torch.cos(4 * y + 1)
    return phantom(y, x), phantom(1.05 * bent_y + 0.2 * bent_x - 0.08, 1.08 * bent_x - 0.2 * bent_y + 0.1)


def descend(unknown: Tensor, rate: float, steps: int, loss: Callable[[], Tensor]) -> None:
    optimizer = torch.optim.Adam([unknown.requires_grad_()], rate)
    for _ in range(steps):
        optimizer.zero_grad()
        loss().backward()
        optimizer.step()
    unknown.requires_grad_(False)


def register(fixed: Tensor, moving: Tensor) -> tuple[Tensor, Tensor]:
    """Gives `moving` after each stage."""
    change = torch.zeros(1, 2, 3, device=DEVICE)
    control = torch.zeros(1, 2, SIDE // SPACING + 3, SIDE // SPACING + 3, device=DEVICE)

    def matrix() -> Tensor:
        # About the centre, and with shifts in half sides, all six unknowns suit one learning rate.
        linear, shift = change[..., :2], change[..., 2:]
        offset = (shift - linear.sum(-1, keepdim=True)) * (SIDE - 1) / 2
        return torch.cat([torch.eye(2, device=DEVICE) + linear, offset], -1)

    def affine() -> Tensor:
        return trilerp.resample(moving, matrices=matrix())

    def deformable() -> Tensor:
        return trilerp.resample(moving, matrices=matrix(), displacements=control, control_spacing=SPACING)

    def roughness() -> Tensor:
        return control.diff(2, -1).square().mean() + control.diff(2, -2).square().mean()

    descend(change, 0.01, 150, lambda: functional.mse_loss(affine(), fixed))
    descend(control, 0.3, 150, lambda: functional.mse_loss(deformable(), fixed) + 1e-5 * roughness())
    return affine(), deformable()


def main() -> None:
    fixed, moving = draw_pair()
    panels = []
    for name, moved in zip(
        ["before", "affine", "deformable"], [moving, *register(fixed, moving)], strict=True
    ):
        print(f"{name}: mean squared error {functional.mse_loss(moved, fixed):.6f}")
        # Green and magenta add up to grey where the two agree.
        panels.append(torch.stack([moved, fixed, moved], -1)[0, 0])
    pixels = (255 * torch.cat(panels, 1).clamp(0, 1)).byte()
    Image.fromarray(pixels.cpu().numpy()).save("registration.png")


if __name__ == "__main__":
    main()
