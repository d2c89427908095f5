"""A jet that stirs dye into a fluid, by the passes of fluid.wgsl. A step of 21 is recorded once, and replayed.

It needs Pillow, and writes fluid.png. Name a device, as in `python fluid.py cuda`, to run it there.
"""

import math
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import trilerp

KERNEL = trilerp.Kernel.from_file(Path(__file__).with_name("fluid.wgsl"), "relax")
PASSES = {entry: KERNEL.with_entry(entry) for entry in KERNEL.entries}
SAMPLER = trilerp.Sampler("linear", "clamp", "texels")
RELAXATIONS = 16
JET = {"at": (0.15, 0.5), "velocity": (2.0, 0.0), "colour": (1.0, 0.4, 0.1)}


class Fluid:
    def __init__(self, shape: tuple[int, int], device: str) -> None:
        def field(*channels: int) -> trilerp.Array:
            return trilerp.Array.zeros((*shape, *channels), np.float32, device)

        self.shape = shape
        self.velocity, self.carried, self.dye, self.carried_dye = field(2), field(2), field(3), field(3)
        self.divergence, self.pressure, self.relaxed = field(), field(), field()

    def step(self) -> None:
        def launch(entry: str, result: trilerp.Array, **bindings: object) -> None:
            PASSES[entry].launch_over(self.shape)(result=result, smp=SAMPLER, jet=JET, **bindings)

        launch("carry_velocity", self.carried, velocity=self.velocity)
        launch("diverge", self.divergence, velocity=self.carried)
        for _ in range(RELAXATIONS // 2):
            launch("relax", self.relaxed, pressure=self.pressure, divergence=self.divergence)
            launch("relax", self.pressure, pressure=self.relaxed, divergence=self.divergence)
        launch("project", self.velocity, velocity=self.carried, pressure=self.pressure)
        launch("carry_dye", self.carried_dye, velocity=self.velocity, dye=self.dye)
        self.dye[...] = self.carried_dye


def stir(shape: tuple[int, int], turns: int, device: str) -> NDArray[np.float32]:
    fluid = Fluid(shape, device)
    with trilerp.record(device) as step:
        fluid.step()
    for turn in range(turns):
        angle, hue = 0.35 * math.sin(turn / 3), turn / 9
        velocity = (2 * math.cos(angle), 2 * math.sin(angle))
        colour = [0.55 + 0.45 * math.cos(hue - 2.1 * channel) for channel in range(3)]
        step.set(jet={"velocity": velocity, "colour": colour}).run(times=10)
    return fluid.dye.numpy()


if __name__ == "__main__":
    from PIL import Image

    dye = stir((256, 384), 80, sys.argv[1] if len(sys.argv) > 1 else "cpu")
    Image.fromarray((255 * dye.clip(0, 1) ** 0.7).astype(np.uint8)).save("fluid.png")
