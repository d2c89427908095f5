"""The arrays and maps of the calls from Python."""

import math
from typing import Any, TypeAlias

import numpy as np
from scipy.spatial.transform import Rotation

from calls import Random

Shape: TypeAlias = tuple[int, ...]
#: The rows that a seed draws for each group.
DRAWN_ROWS = 6
#: A kind of texel's type and channels.
TEXELS = {"u8": ("u1", 1), "RGB8": ("u1", 3), "u16": ("u2", 1), "f32": ("f4", 1), "f64": ("f8", 1)}


def label(shape: Shape) -> str:
    return "x".join(map(str, shape))


def noise(shape: Shape, texel: str) -> Any:
    """Integers are 0 to 255, and floats 0 to 1."""
    dtype, channels = np.dtype(TEXELS[texel][0]), TEXELS[texel][1]
    shape = shape if channels == 1 else (*shape, channels)
    random = np.random.default_rng(0)
    return random.integers(256, size=shape, dtype=dtype) if dtype.kind == "u" else random.random(shape, dtype)


def tolerance(texel: str) -> float:
    """The peers' coordinates have 32 bits, and some round their weights."""
    return 1 if TEXELS[texel][0][0] == "u" else 2e-3


def draw_shape(random: Random, axes: int, least: int, most: int) -> Shape:
    return tuple(round(math.exp(random.uniform(math.log(least), math.log(most)))) for _ in range(axes))


def rotation(shape: Shape, degrees: float, scale: float = 1) -> tuple[Any, Any]:
    """The matrix and the offset of a turn about the centre, and in 3D about the diagonal."""
    axis = np.ones(3) / np.sqrt(3) if len(shape) == 3 else np.array([0, 0, 1])
    matrix = scale * Rotation.from_rotvec(np.radians(degrees) * axis).as_matrix()[: len(shape), : len(shape)]
    return matrix, (np.eye(len(shape)) - matrix) @ (np.array(shape) - 1) / 2


def field(shape: Shape, kind: str) -> Any:
    """Coordinates `[axis, ...]`: each index moved along a `smooth` wave, or points at `random`."""
    last = np.array(shape, np.float32).reshape(-1, *[1] * len(shape)) - 1
    if kind == "random":
        return np.random.default_rng(1).random((len(shape), *shape), np.float32) * last
    indices = np.indices(shape, np.float32)
    return indices + last / 100 * np.sin(indices[::-1] / last[::-1] * 14)


def torch_grid(coordinates: Any, space: Shape) -> Any:
    """A tensor of coordinates `[N, axis, ...]` in `grid_sample`'s form, with `align_corners`."""
    last = coordinates.new_tensor(space) - 1
    return (coordinates.movedim(1, -1) / last * 2 - 1).flip(-1).contiguous()
