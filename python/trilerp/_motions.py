"""The matrices of `warp`. Each is square, has x first, and leads from the output's indices to the input's."""

import itertools
import math
from collections.abc import Sequence

import numpy as np

from . import _native
from ._volumes import Matrix, inverse

Size = tuple[int, ...]


def scaling(factors: Sequence[float], shifts: Sequence[float]) -> Matrix:
    matrix = np.diag([*factors, 1.0])
    matrix[:-1, -1] = shifts
    return matrix


def translation(shifts: Sequence[float]) -> Matrix:
    return scaling([1.0] * len(shifts), shifts)


def centred(linear: Matrix, input: Size, output: Size) -> Matrix:
    """The same steps, with the one centre on the other."""
    before, after = ([(side - 1) / 2 for side in size] for size in (output, input))
    return translation(after) @ linear @ translation([-centre for centre in before])


def resize(input: Size, output: Size) -> Matrix:
    return centred(
        scaling([old / new for old, new in zip(input, output, strict=True)], [0] * len(input)), input, output
    )


def voxel_sides(world: Matrix) -> list[float]:
    return list(np.linalg.norm(world[:-1, :-1], axis=0).tolist())


def respaced(size: Size, world: Matrix, sides: Sequence[float]) -> tuple[Size, Matrix]:
    """A grid of such voxels about the same centre, as near the same extent as they come."""
    steps = [new / old for new, old in zip(sides, voxel_sides(world), strict=True)]
    new_size = tuple(max(1, math.floor(side / step + 0.5)) for side, step in zip(size, steps, strict=True))
    return new_size, centred(scaling(steps, [0] * len(size)), size, new_size)


def sin_cos_degrees(angle: float) -> tuple[float, float]:
    """Reduces the angle to within 45° of zero, so that multiples of 90° are exact. 45° goes to -45°, as in SciPy."""
    quarters = math.floor(abs(angle) / 90 + 0.5)
    rest = math.radians(abs(angle) - 90 * quarters)
    sin, cos = _native.sin_cos(rest)
    for _ in range(quarters % 4):
        sin, cos = cos, -sin
    return math.copysign(1, angle) * sin, cos


def rotation(size: Size, sides: Sequence[float], axis: int, degrees: float) -> Matrix:
    first, second = (axis + 1) % 3, (axis + 2) % 3
    if max(first, second) >= len(size):
        raise ValueError(
            f"a rotation about {'xyz'[axis]} needs two other axes in space, and there are {len(size)} in all"
        )
    (sin, cos), ratio, linear = sin_cos_degrees(degrees), sides[second] / sides[first], np.eye(len(size) + 1)
    linear[np.ix_([first, second], [first, second])] = [[cos, -sin * ratio], [sin / ratio, cos]]
    return centred(linear, size, size)


def corners(matrix: Matrix, size: Size) -> Matrix:
    """Where a matrix takes a grid's outer corners, in homogeneous coordinates."""
    return (
        np.array([[*corner, 1] for corner in itertools.product(*((-0.5, side - 0.5) for side in size))])
        @ matrix.T
    )


def expanded(matrix: Matrix, input: Size) -> tuple[Size, Matrix]:
    """The size that holds the input, and the shift from its indices to those that the matrix takes."""
    points = corners(inverse("`matrix`", matrix), input)
    if not (points[:, -1] * points[0, -1] > 0).all():
        raise ValueError("no output can hold all of the input: `matrix` takes part of it past the horizon")
    points = points[:, :-1] / points[:, -1:]
    least, most = points.min(0), points.max(0)
    sides = np.floor(most - least + 0.5).clip(1)
    return tuple(map(int, sides)), translation(((least + most - (sides - 1)) / 2).tolist())


def misses(matrix: Matrix, output: Size, input: Size) -> bool:
    points = corners(matrix, output)[:, :-1]
    return bool((points.max(0) < -0.5).any() or (points.min(0) > np.subtract(input, 0.5)).any())


def snapped(matrix: Matrix) -> Matrix:
    """Files hold matrices in float32, so grids that were meant to share their voxels or edges miss by its rounding."""
    most = np.where(np.arange(len(matrix)) < len(matrix) - 1, 1e-6, 1e-4)
    quarters = (4 * matrix).round() / 4
    return np.where(np.abs(matrix - quarters) < most, quarters, matrix)
