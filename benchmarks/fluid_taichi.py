"""examples/fluid.wgsl in Taichi, on the CPU. A whole step is one kernel, whose loops run one after another."""

# Taichi's annotations are calls, which it reads at run time.
# mypy: ignore-errors

from collections.abc import Callable, Mapping
from typing import Any

import taichi as ti

ti.init(arch=ti.cpu, log_level=ti.WARN)


@ti.func
def at(field: ti.template(), y, x):
    return field[ti.math.clamp(y, 0, field.shape[0] - 1), ti.math.clamp(x, 0, field.shape[1] - 1)]


@ti.func
def carry(result: ti.template(), field: ti.template(), velocity: ti.template(), jet, brought):
    for y, x in result:
        point = ti.Vector([x, y]) - velocity[y, x]
        left, top = ti.floor(point, ti.i32)
        across, down = point[0] - left, point[1] - top
        upper = ti.math.mix(at(field, top, left), at(field, top, left + 1), across)
        lower = ti.math.mix(at(field, top + 1, left), at(field, top + 1, left + 1), across)
        away = ti.Vector([(x + 0.5) / result.shape[1], (y + 0.5) / result.shape[0]]) - jet
        result[y, x] = ti.math.mix(
            ti.math.mix(upper, lower, down), brought, ti.max(0, 1 - 800 * away.dot(away))
        )


@ti.func
def relax(result: ti.template(), p: ti.template(), divergence: ti.template()):
    for y, x in result:
        around = at(p, y, x - 1) + at(p, y, x + 1) + at(p, y - 1, x) + at(p, y + 1, x)
        result[y, x] = 0.25 * (around - divergence[y, x])


def solver(shape: tuple[int, int], jet: Mapping[str, Any], relaxations: int, steps: int) -> Callable[[], Any]:
    velocity, v, dye, moved_dye = (ti.Vector.field(count, ti.f32, shape) for count in (2, 2, 3, 3))
    divergence, p, relaxed = (ti.field(ti.f32, shape) for _ in range(3))
    place, pushed, colour = (ti.Vector(jet[name]) for name in ("at", "velocity", "colour"))

    @ti.kernel
    def step():
        carry(v, velocity, velocity, place, pushed)
        for y, x in divergence:
            across, down = at(v, y, x + 1)[0] - at(v, y, x - 1)[0], at(v, y + 1, x)[1] - at(v, y - 1, x)[1]
            divergence[y, x] = 0.5 * (across + down)
        for _ in ti.static(range(relaxations // 2)):
            relax(relaxed, p, divergence)
            relax(p, relaxed, divergence)
        for y, x in velocity:
            slope = ti.Vector([at(p, y, x + 1) - at(p, y, x - 1), at(p, y + 1, x) - at(p, y - 1, x)])
            velocity[y, x] = v[y, x] - 0.5 * slope
        carry(moved_dye, dye, velocity, place, colour)
        for y, x in dye:
            dye[y, x] = moved_dye[y, x]

    class Dye:
        """Is copied only for the check of its values."""

        get = staticmethod(dye.to_numpy)

    def run() -> Any:
        for _ in range(steps):
            step()
        ti.sync()
        return Dye

    return run
