"""What PyTorch's two operators do with plain tensors: make room, and run."""

import functools
from collections.abc import Sequence
from typing import Any, TypeAlias

import torch

from . import _native
from ._devices import Device
from ._repeats import torch_library
from ._sampling import Sampling, fill_gradients, fill_values

Maybe: TypeAlias = torch.Tensor | None
Three: TypeAlias = tuple[Maybe, Maybe, Maybe]


@functools.cache
def _describer(kind: type) -> Any:
    return torch_library(torch, is_operator=True) if issubclass(kind, torch.Tensor) else None


_repeat = _native.Repeats(_describer, Device).call


def room_for_values(input: torch.Tensor, space: Sequence[int], dtype: torch.dtype, axes: int) -> torch.Tensor:
    return input.new_empty((*tuple(input.shape)[: input.dim() - axes], *space), dtype=dtype)


def room_for_gradients(arrays: Three, wanted: Sequence[bool]) -> Three:
    first, second, third = (
        torch.empty_like(array) if is_wanted and array is not None else None
        for array, is_wanted in zip(arrays, wanted, strict=True)
    )
    return first, second, third


def _fill_values(
    input: torch.Tensor, matrices: Maybe, field: Maybe, output: torch.Tensor, *settings: Any
) -> None:
    with torch.no_grad():
        fill_values(input, matrices, field, output, Sampling(*settings), None)


def _fill_gradients(
    gradient: torch.Tensor, input: torch.Tensor, matrices: Maybe, field: Maybe, results: Three, *settings: Any
) -> None:
    with torch.no_grad():
        fill_gradients(gradient, input, matrices, field, results, Sampling(*settings), None)


def values(
    input: torch.Tensor,
    matrices: Maybe,
    field: Maybe,
    space: Sequence[int],
    dtype: torch.dtype,
    sampling: Sampling,
) -> torch.Tensor:
    output = room_for_values(input, space, dtype, sampling.axes)
    _repeat(_fill_values, (input, matrices, field), output, (*sampling,))
    return output


def gradients(
    gradient: torch.Tensor,
    input: torch.Tensor,
    matrices: Maybe,
    field: Maybe,
    wanted: Sequence[bool],
    sampling: Sampling,
) -> Three:
    results = room_for_gradients((input, matrices, field), wanted)
    _repeat(_fill_gradients, (gradient, input, matrices, field), results, (*sampling,))
    return results
