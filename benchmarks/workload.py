"""The job that a peer is given, and the float64 check of its answer."""

import functools
import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
#: The weights of the taps along one axis, by their offset, for the fractions given.
Weights = Callable[[Floats], dict[int, Floats]]

ANGLE = math.radians(30)
#: The share of the volume's side that the rays span, which keeps them inside it.
MARCH_EXTENT = 0.6
CHECKED_POINTS = 2000

#: Peers compute their coordinates in float32, which moves a point by a few thousandths of a texel.
FLOAT_TOLERANCE = 1 / 256
#: A texture unit blends with 8-bit weights.
HARDWARE_TOLERANCE = 1 / 64
#: Those errors average out along a ray.
MARCH_TOLERANCE = 1 / 1024


class WrongResult(Exception):
    """A peer computed something else, so its time means nothing."""


def linear(f: Floats) -> dict[int, Floats]:
    return {0: 1 - f, 1: f}


def bspline(f: Floats) -> dict[int, Floats]:
    def inner(t: Floats) -> Floats:
        return (3 * t**3 - 6 * t**2 + 4) / 6

    return {-1: (1 - f) ** 3 / 6, 0: inner(f), 1: inner(1 - f), 2: f**3 / 6}


def keys(f: Floats) -> dict[int, Floats]:
    """OpenCV's cubic."""

    def inner(t: Floats) -> Floats:
        return (1.25 * t - 2.25) * t**2 + 1

    return {-1: -0.75 * f * (1 - f) ** 2, 0: inner(f), 1: inner(1 - f), 2: -0.75 * f**2 * (1 - f)}


def lagrange(f: Floats) -> dict[int, Floats]:
    """The cubic through four texels, which is what NPP calls cubic."""
    taps = (-1, 0, 1, 2)
    return {i: np.prod([(f - j) / (i - j) for j in taps if j != i], axis=0) for i in taps}


@functools.cache
def random_texels(side: int, axes: int, channels: int) -> NDArray[np.generic]:
    """Floats from 0 to 1 for one channel, and bytes for more. The channel is the last axis."""
    random, shape = np.random.default_rng(1), (side,) * axes + (channels,)
    if channels == 1:
        return random.random(shape, np.float32)
    return random.integers(0, 256, shape, np.uint8)


@dataclass(frozen=True)
class Workload:
    """Rotates a square or a cube of random texels about its centre. Coordinates are x first."""

    side: int
    #: The points sampled along each axis.
    grid: tuple[int, ...]
    channels: int
    weights: Weights
    #: Whether an output is the mean along the grid's last axis.
    marches: bool = False

    @property
    def axes(self) -> int:
        return len(self.grid)

    @property
    def texels(self) -> NDArray[np.generic]:
        return random_texels(self.side, self.axes, self.channels)

    def normalized_map(self) -> tuple[Floats, Floats]:
        """The matrix and the offset that take a point of the grid to coordinates that span 0 to 1."""
        cos, sin = math.cos(ANGLE), math.sin(ANGLE)
        if self.axes == 2:
            rotation = np.array([[cos, -sin], [sin, cos]])
        else:
            turn = np.array([[0, -1, 1], [1, 0, -1], [-1, 1, 0]]) / math.sqrt(3)
            rotation = cos * np.eye(3) + sin * turn + (1 - cos) / 3
        grid = np.array(self.grid)
        matrix = rotation * (MARCH_EXTENT if self.marches else 1) / grid
        return matrix, 0.5 - matrix @ ((grid - 1) / 2)

    def index_map(self) -> tuple[Floats, Floats]:
        """The same map, to coordinates in which texel i sits at i."""
        matrix, offset = self.normalized_map()
        return matrix * self.side, offset * self.side - 0.5

    def sample(self, points: NDArray[np.int64]) -> Floats:
        """The values at these points of the grid, and NaN where a tap leaves the texels."""
        matrix, offset = self.index_map()
        position = points @ matrix.T + offset
        base = np.floor(position).astype(np.int64)
        inside = ((base >= 1) & (base < self.side - 2)).all(axis=1)
        base = base.clip(1, self.side - 3)
        total = np.zeros((len(points), self.channels))
        for taps in itertools.product(*(self.weights(f).items() for f in (position - base).T)):
            offsets, weights = zip(*taps, strict=True)
            total += np.prod(weights, axis=0)[:, None] * self.texels[tuple((base + offsets).T[::-1])]
        total[~inside] = np.nan
        return total

    def check(self, output: NDArray[np.generic], tolerance: float) -> None:
        """Compares seeded points, but none near the edges, which each peer treats in its own way."""
        size = self.grid[:2] if self.marches else self.grid
        points = np.random.default_rng(2).integers(0, size, (CHECKED_POINTS, len(size)))
        if self.marches:
            steps = (np.c_[points, np.full(len(points), step)] for step in range(self.grid[2]))
            expected = np.mean([self.sample(step) for step in steps], axis=0)
        else:
            expected = self.sample(points)
        actual = output.reshape(*size[::-1], self.channels)[tuple(points.T[::-1])]
        error = float(np.abs(actual - expected)[~np.isnan(expected)].max())
        allowed = tolerance if self.channels == 1 else tolerance * 255 + 1
        if not error <= allowed:
            raise WrongResult(f"it is off by {error:.2g}, where {allowed:.2g} is allowed")
