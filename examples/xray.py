"""Two inverse problems through xray.wgsl: a pose found from one X-ray, and a volume reconstructed from many.

It needs PyTorch and Pillow, and writes pose.png and reconstruction.png.
"""

from collections.abc import Callable
from pathlib import Path

import torch
from PIL import Image
from torch import Tensor
from torch.nn import functional

import trilerp
import trilerp.torch

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
KERNEL = trilerp.Kernel.from_file(Path(__file__).with_name("xray.wgsl"))
SAMPLER = trilerp.Sampler("linear", "border=0")
SIDE = 48
PIXELS = 64
VIEWS = 24


def project(volume: Tensor, poses: Tensor) -> Tensor:
    """`poses` is `[view, 2, 3]`, with the angles and the shift. It gives `[view, y, x]`."""
    xray = trilerp.torch.function(
        KERNEL, (PIXELS, PIXELS, len(poses)), outputs={"pictures": (len(poses), PIXELS, PIXELS)}
    )
    # WGSL pads a vec3 to four numbers.
    return xray(volume=volume, smp=SAMPLER, poses=functional.pad(poses, (0, 1)))


def draw_phantom() -> Tensor:
    """A shell around a ring, a rod and two beads."""
    z, y, x = torch.meshgrid(3 * [torch.linspace(-1, 1, SIDE, device=DEVICE)], indexing="ij")

    def within(radius: float, *offsets: Tensor) -> Tensor:
        return torch.sigmoid(60 * (radius - torch.stack(offsets).norm(dim=0)))

    shell = within(0.8, 1.15 * x, y, 1.1 * z) - 0.8 * within(0.7, 1.15 * x, y, 1.1 * z)
    ring = within(0.08, torch.hypot(x + 0.1, y + 0.15) - 0.3, z - 0.3 * x)
    rod = within(0.07, y - 0.42, z + 0.4 * x, (x.abs() - 0.3).relu())
    return shell + 2 * (
        ring + rod + within(0.12, x - 0.35, y - 0.1, z) + within(0.1, x + 0.1, y + 0.15, z + 0.4)
    )


def descend(unknown: Tensor, rate: float, steps: int, loss: Callable[[], Tensor]) -> Tensor:
    optimizer = torch.optim.Adam([unknown.requires_grad_()], rate, betas=(0.8, 0.99))
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, steps)
    for _ in range(steps):
        optimizer.zero_grad()
        loss().backward()
        optimizer.step()
        schedule.step()
    return unknown.detach()


def find_pose(volume: Tensor, picture: Tensor) -> Tensor:
    pose = torch.zeros(1, 2, 3, device=DEVICE)
    return descend(pose, 0.04, 200, lambda: functional.mse_loss(project(volume, pose), picture))


def orbit() -> Tensor:
    poses = torch.zeros(VIEWS, 2, 3, device=DEVICE)
    poses[:, 0, 1] = torch.arange(VIEWS) * 2 * torch.pi / (VIEWS + 1)
    poses[:, 0, 0] = 0.5 * torch.cos(2.4 * torch.arange(VIEWS))
    return poses


def reconstruct(pictures: Tensor, poses: Tensor) -> Tensor:
    # The square keeps the density from being negative.
    root = torch.full((SIDE,) * 3, 0.3, device=DEVICE)
    return descend(root, 0.1, 60, lambda: (project(root**2, poses) - pictures).square().sum()) ** 2


def save(name: str, panels: list[Tensor]) -> None:
    """Each is `[y, x]`, or `[y, x, colour]`."""
    colours = [panel.expand(3, -1, -1) if panel.dim() == 2 else panel.movedim(-1, 0) for panel in panels]
    large = [functional.interpolate(panel[None], (192, 192), mode="bicubic")[0] for panel in colours]
    Image.fromarray((255 * torch.cat(large, 2).clamp(0, 1)).byte().movedim(0, -1).cpu().numpy()).save(name)


def main() -> None:
    volume, true_pose = draw_phantom(), torch.tensor([[[0.3, -0.35, 0.4], [0.12, -0.1, 0.2]]], device=DEVICE)
    picture = project(volume, true_pose)
    pose = find_pose(volume, picture)
    print(f"the pose is off by at most {(pose - true_pose).abs().max():.4f}")
    # Green and magenta add up to grey where the two agree.
    guesses = [project(volume, each)[0] for each in (0 * pose, pose)]
    save("pose.png", [picture[0], *(torch.stack([guess, picture[0], guess], -1) for guess in guesses)])

    pictures = project(volume, orbit())
    found = reconstruct(pictures, orbit())
    print(f"the volume is off by {(found - volume).norm() / volume.norm():.1%}")
    save("reconstruction.png", [pictures[3], volume[SIDE // 2] / 2, found[SIDE // 2] / 2])


if __name__ == "__main__":
    main()
