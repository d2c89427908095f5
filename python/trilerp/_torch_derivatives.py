"""Forward mode and higher derivatives, made of the two operators.

A warp is linear in its input, and its derivative by a coordinate is a warp with other weights. So the operators are
closed under differentiation, to any order.
"""

import functools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import torch
from torch import Tensor

from ._sampling import GRID_UNITS, Sampling
from ._torch_kernels import Maybe, Three


def total(terms: Sequence[Maybe]) -> Maybe:
    present = [term for term in terms if term is not None]
    return functools.reduce(torch.add, present) if present else None


@dataclass(frozen=True)
class Derivatives:
    """Those of one warp. Its arrays, and a direction in which they change, are an input, matrices and a field."""

    warp: Callable[..., Tensor]
    gradients: Callable[..., Three]
    space: Sequence[int]
    dtype: torch.dtype
    sampling: Sampling

    def tangent(self, arrays: Sequence[Any], direction: Sequence[Maybe]) -> Maybe:
        """How the result changes."""
        input, matrices, field = arrays
        if self.dtype in (torch.float16, torch.bfloat16):
            wide = replace(self, dtype=torch.float32).tangent(arrays, direction)
            return None if wide is None else wide.to(self.dtype)
        terms = []
        if direction[0] is not None:
            terms.append(self.warp(direction[0], matrices, field, self.space, self.dtype, self._linear()))
        if self._has_matrices() and (direction[1] is not None or direction[2] is not None):
            points, moves = self._coordinates(arrays, direction)
            by_coordinates = replace(self, sampling=self.sampling._replace(map="coordinates", numbers=()))
            terms.append(by_coordinates.tangent((input, None, points), (None, None, moves)))
        elif direction[2] is not None:
            for sampling, move in self._steps(direction[2]):
                terms.append(
                    (self.warp(input, None, field, self.space, self.dtype, sampling) * move).to(self.dtype)
                )
        return total(terms)

    def curvature(
        self, gradient: Tensor, arrays: Sequence[Any], direction: Sequence[Maybe], wanted: Sequence[bool]
    ) -> tuple[Maybe, ...]:
        """The gradients of the `tangent`, where it has this `gradient`."""
        input, matrices, field = arrays
        parts: list[Sequence[Maybe]] = []
        if direction[0] is not None:
            parts.append(
                self.gradients(gradient, direction[0], matrices, field, (False, *wanted[1:]), self._linear())
            )
        if self._has_matrices() and (direction[1] is not None or direction[2] is not None):
            parts.append(self._curvature_through_matrices(gradient, arrays, direction, wanted))
        elif direction[2] is not None:
            for sampling, move in self._steps(direction[2]):
                parts.append(self.gradients(gradient * move, input, None, field, wanted, sampling))
        return tuple(total([part[position] for part in parts]) for position in range(3))

    def _has_matrices(self) -> bool:
        return self.sampling.map in ("affine", "projective")

    def _linear(self) -> Sampling:
        return self.sampling._replace(fill=0.0)

    def _steps(self, moves: Tensor) -> Iterator[tuple[Sampling, Tensor]]:
        """For each coordinate, the warp's derivative by it, and how far it moves, with an axis for the channels."""
        orders = list(self.sampling.derivative) or [0] * self.sampling.axes
        channels = -len(self.space) - 1
        for axis, move in enumerate(moves.unbind(-1 if self.sampling.map in GRID_UNITS else channels)):
            raised = [order + (position == axis) for position, order in enumerate(orders)]
            yield self.sampling._replace(derivative=raised), move.unsqueeze(channels)

    def _coordinates(self, arrays: Sequence[Any], direction: Sequence[Maybe]) -> tuple[Tensor, Tensor]:
        """The points of matrices and displacements, and how they move. `float64` keeps them in their cells."""
        (input, matrices, field), axes = arrays, self.sampling.axes
        ranges = [torch.arange(side, dtype=torch.float64, device=input.device) for side in self.space]
        items = [1] * (input.dim() - axes - 1)
        indices = torch.stack(torch.meshgrid(*ranges, indexing="ij")).reshape(*items, axes, *self.space)

        def flat(displacements: Maybe) -> Tensor:
            if displacements is None:
                return torch.zeros_like(indices).flatten(-axes)
            if self.sampling.numbers:
                spacing = indices.new_tensor(self.sampling.numbers).reshape(axes, *[1] * axes)
                spline = Sampling("coordinates", axes, 3, "nearest", 0.0, False, device=self.sampling.device)
                displacements = self.warp(
                    displacements, None, indices / spacing + 1, self.space, torch.float64, spline
                )
            return displacements.double().flatten(-axes)

        def times(rows: Tensor, columns: Tensor) -> Tensor:
            return rows[..., :-1].double() @ columns + rows[..., -1:]

        points, moves = indices.flatten(-axes) + flat(field), flat(direction[2])
        if matrices is not None:
            moves = matrices[..., :-1].double() @ moves
            moves = moves if direction[1] is None else moves + times(direction[1], points)
            points = times(matrices, points)
        if self.sampling.map == "projective":
            is_at_infinity = points[..., -1:, :] == 0
            divisors = points[..., -1:, :].masked_fill(is_at_infinity, 1)
            points = points[..., :-1, :] / divisors
            moves = (moves[..., :-1, :] - points * moves[..., -1:, :]) / divisors
            points = torch.where(is_at_infinity, points.detach() * torch.inf, points)
        # A point that is no number has no slope, and its move must not turn that zero into a NaN.
        moves = torch.where(points.isfinite().all(-2, keepdim=True), moves, 0)
        return points.unflatten(-1, self.space), moves.unflatten(-1, self.space)

    def _curvature_through_matrices(
        self, gradient: Tensor, arrays: Sequence[Any], direction: Sequence[Maybe], wanted: Sequence[bool]
    ) -> tuple[Maybe, ...]:
        chosen = {position: array for position, array in enumerate(arrays) if wanted[position]}

        def tangent(given: dict[int, Tensor]) -> Maybe:
            varied = [given.get(position, array) for position, array in enumerate(arrays)]
            return self.tangent(varied, (None, *direction[1:]))

        found = torch.func.vjp(tangent, chosen)[1](gradient)[0] if chosen else {}
        return tuple(found.get(position) for position in range(3))
