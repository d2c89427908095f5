"""examples/fluid.wgsl in NVIDIA's Warp, on the CPU."""

# Warp's annotations are calls, which it reads at run time.
# mypy: ignore-errors

from collections.abc import Callable, Mapping
from typing import Any

import warp as wp

wp.config.quiet = True
Scalars, Vectors, Colours = (wp.array2d(dtype=kind) for kind in (float, wp.vec2, wp.vec3))


@wp.func
def at(field: wp.array2d(dtype=Any), y: int, x: int):
    return field[wp.clamp(y, 0, field.shape[0] - 1), wp.clamp(x, 0, field.shape[1] - 1)]


@wp.func
def carried(field: wp.array2d(dtype=Any), velocity: Vectors, y: int, x: int):
    point = wp.vec2(float(x), float(y)) - velocity[y, x]
    left, top = int(wp.floor(point[0])), int(wp.floor(point[1]))
    across, down = point[0] - float(left), point[1] - float(top)
    upper = wp.lerp(at(field, top, left), at(field, top, left + 1), across)
    return wp.lerp(upper, wp.lerp(at(field, top + 1, left), at(field, top + 1, left + 1), across), down)


@wp.func
def share_of_jet(velocity: Vectors, jet: wp.vec2, y: int, x: int) -> float:
    away = (
        wp.vec2((float(x) + 0.5) / float(velocity.shape[1]), (float(y) + 0.5) / float(velocity.shape[0]))
        - jet
    )
    return wp.max(0.0, 1.0 - 800.0 * wp.dot(away, away))


@wp.kernel
def carry_velocity(result: Vectors, velocity: Vectors, jet: wp.vec2, brought: wp.vec2):
    y, x = wp.tid()
    result[y, x] = wp.lerp(carried(velocity, velocity, y, x), brought, share_of_jet(velocity, jet, y, x))


@wp.kernel
def carry_dye(result: Colours, dye: Colours, velocity: Vectors, jet: wp.vec2, brought: wp.vec3):
    y, x = wp.tid()
    result[y, x] = wp.lerp(carried(dye, velocity, y, x), brought, share_of_jet(velocity, jet, y, x))


@wp.kernel
def diverge(result: Scalars, v: Vectors):
    y, x = wp.tid()
    result[y, x] = 0.5 * (at(v, y, x + 1)[0] - at(v, y, x - 1)[0] + at(v, y + 1, x)[1] - at(v, y - 1, x)[1])


@wp.kernel
def relax(result: Scalars, p: Scalars, divergence: Scalars):
    y, x = wp.tid()
    result[y, x] = 0.25 * (
        at(p, y, x - 1) + at(p, y, x + 1) + at(p, y - 1, x) + at(p, y + 1, x) - divergence[y, x]
    )


@wp.kernel
def project(result: Vectors, velocity: Vectors, p: Scalars):
    y, x = wp.tid()
    slope = wp.vec2(at(p, y, x + 1) - at(p, y, x - 1), at(p, y + 1, x) - at(p, y - 1, x))
    result[y, x] = velocity[y, x] - 0.5 * slope


def solver(shape: tuple[int, int], jet: Mapping[str, Any], relaxations: int, steps: int) -> Callable[[], Any]:
    """Its launches are recorded commands, which skip the packing of their arguments."""
    kinds = [wp.vec2] * 2 + [wp.vec3] * 2 + [float] * 3
    velocity, moved, dye, moved_dye, divergence, pressure, relaxed = (
        wp.zeros(shape, dtype=kind, device="cpu") for kind in kinds
    )
    passes = [
        (carry_velocity, moved, velocity, wp.vec2(jet["at"]), wp.vec2(jet["velocity"])),
        (diverge, divergence, moved),
        *[(relax, relaxed, pressure, divergence), (relax, pressure, relaxed, divergence)]
        * (relaxations // 2),
        (project, velocity, moved, pressure),
        (carry_dye, moved_dye, dye, velocity, wp.vec2(jet["at"]), wp.vec3(jet["colour"])),
    ]
    commands = [wp.launch(kernel, shape, inputs, device="cpu", record_cmd=True) for kernel, *inputs in passes]

    def run() -> Any:
        for _ in range(steps):
            for command in commands:
                command.launch()
            wp.copy(dye, moved_dye)
        return dye.numpy()

    # The commands hold only addresses.
    run.arrays = passes
    return run
