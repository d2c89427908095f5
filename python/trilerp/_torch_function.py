"""A kernel as a function of tensors, which autograd and `torch.func` can follow."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from ._derivatives import Options
from ._kernel_functions import OutputSpec, Pure, check_outputs
from ._kernels import Kernel
from ._torch_ops import apply_function, as_own_type


def function(
    kernel: Kernel,
    size: int | Sequence[int],
    outputs: Mapping[str, OutputSpec],
    *,
    fast_math: bool = False,
    tape_budget: int | None = None,
    float_atomics: bool = False,
) -> Callable[..., Any]:
    """A launch as a function that takes the bindings by name, and returns its one output or a tuple of them.

    `outputs` has the shape of each, or a shape and a type other than `float32`. An output starts as zeros, or as a
    copy of the tensor that is passed for it. Any tensor of floats has a gradient, a uniform's too. The options are
    those of `Launch.gradients`.
    """
    launch = kernel.launch(size, fast_math=fast_math)
    shapes, options = check_outputs(launch, outputs), Options(False, tape_budget, float_atomics)

    @torch.compiler.disable
    def call(**bindings: Any) -> Any:
        pure, tensors = Pure.split(launch, bindings, shapes, lambda value: isinstance(value, Tensor), _zeros)
        results = apply_function(_Launch, tensors, _Values(pure, options))
        return results[0] if len(results) == 1 else results

    return call


def _zeros(shape: tuple[int, ...], dtype: Any, others: Sequence[Tensor]) -> Tensor:
    """They take no memory while they wait for the backward pass."""
    device = next((other.device for other in others if not other.is_cpu), None)
    return torch.zeros((), dtype=as_own_type(dtype), device=device).expand(shape)


@dataclass(frozen=True)
class _Values:
    pure: Pure
    options: Options

    def __call__(self, tensors: Sequence[Tensor]) -> tuple[Tensor, ...]:
        arrays = [tensor.detach() for tensor in tensors]
        for position in self.pure.written:
            arrays[position] = arrays[position].clone(memory_format=torch.contiguous_format)
        self.pure.launch(**self.pure.bindings(arrays))
        return tuple(arrays[position] for position in self.pure.returned)


@dataclass(frozen=True)
class _Derivatives:
    """Takes the call's tensors and then the derivatives that are given. These lists hold positions among the first."""

    pure: Pure
    options: Options
    given: Sequence[int]
    wanted: Sequence[int]

    def __call__(self, tensors: Sequence[Tensor]) -> tuple[Tensor, ...]:
        pure, count = self.pure, len(self.pure.paths)
        arrays = [tensor.detach() for tensor in tensors]
        device = arrays[pure.returned[0]].device
        for position in pure.written:
            arrays[position] = arrays[position].contiguous()

        def real(position: int) -> torch.dtype:
            return getattr(torch, pure.real_of(position))

        given = {
            at: each.to(device, real(at)).resolve_neg().contiguous()
            for at, each in zip(self.given, arrays[count:], strict=True)
        }
        found = {at: torch.empty(arrays[at].shape, dtype=real(at), device=device) for at in self.wanted}
        pure.fill(arrays[:count], given, found, self.options)
        return tuple(derivative.to(arrays[at].device, arrays[at].dtype) for at, derivative in found.items())


def _differentiate(
    ctx: Any, is_forward: bool, given: Mapping[int, Tensor | None], wanted: Sequence[int]
) -> dict[int, Tensor]:
    work = ctx.work
    if not isinstance(work, _Values):
        raise NotImplementedError(
            "a kernel has no second derivatives: write its first as a kernel of its own"
        )
    present = {at: each for at, each in given.items() if each is not None and each.is_floating_point()}
    if not present or not wanted:
        return {}
    derivatives = _Derivatives(
        work.pure, Options(True) if is_forward else work.options, list(present), wanted
    )
    return dict(
        zip(
            wanted, apply_function(_Launch, [*ctx.saved_tensors, *present.values()], derivatives), strict=True
        )
    )


class _Launch(torch.autograd.Function):
    """Takes tensors, and last the work to do on them."""

    @staticmethod
    def forward(*arguments: Any) -> tuple[Tensor, ...]:
        return arguments[-1](arguments[:-1])

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Any, ...], output: tuple[Tensor, ...]) -> None:
        ctx.save_for_backward(*inputs[:-1])
        ctx.save_for_forward(*inputs[:-1])
        ctx.set_materialize_grads(False)
        ctx.work = inputs[-1]

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor | None) -> tuple[Tensor | None, ...]:
        wanted = [at for at, is_needed in enumerate(ctx.needs_input_grad) if is_needed]
        found = _differentiate(ctx, False, dict(zip(ctx.work.pure.returned, gradients, strict=False)), wanted)
        return tuple(found.get(at) for at in range(len(ctx.needs_input_grad)))

    @staticmethod
    def jvp(ctx: Any, *tangents: Tensor | None) -> tuple[Tensor | None, ...]:
        returned = ctx.work.pure.returned
        wanted = [at for at in returned if ctx.saved_tensors[at].is_floating_point()]
        found = _differentiate(ctx, True, dict(enumerate(tangents)), wanted)
        return tuple(found.get(at) for at in returned)

    @staticmethod
    def vmap(info: Any, dims: Sequence[int | None], *arguments: Any) -> tuple[tuple[Tensor, ...], int]:
        """A kernel knows nothing of the batch, so each item is a launch."""

        def item(index: int) -> list[Tensor]:
            return [
                each if dim is None else each.select(dim, index)
                for each, dim in zip(arguments[:-1], dims, strict=False)
            ]

        results = [apply_function(_Launch, item(index), arguments[-1]) for index in range(info.batch_size)]
        return tuple(torch.stack(each) for each in zip(*results, strict=True)), 0
