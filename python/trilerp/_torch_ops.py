"""The warp and its adjoint in PyTorch: as operators, and as functions that autograd and `torch.func` can follow.

An eager call on plain tensors goes past the dispatcher, which would take as long as a small warp does.
"""

import contextlib
import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.autograd import forward_ad

from . import _torch_derivatives as derivatives
from . import _torch_kernels as kernels
from ._call import as_dtype, is_array, type_name
from ._frameworks import leaves_of
from ._sampling import Sampling
from ._torch_kernels import Maybe, Three

xp = torch

_SAMPLING = (
    "str map, int axes, int order, str mode, float fill, bool prefilter, float[] numbers, int[] derivative, "
    "bool float_atomics, str? runs_on"
)
_ARRAYS = "Tensor input, Tensor? matrices, Tensor? field"
_PLAIN_TYPES = (Tensor, torch.nn.Parameter)
_LIBRARY = torch.library.Library("trilerp", "DEF")
_TAGS = (torch.Tag.pt2_compliant_tag,)
_LIBRARY.define(f"warp({_ARRAYS}, SymInt[] space, ScalarType dtype, {_SAMPLING}) -> Tensor", tags=_TAGS)
_LIBRARY.define(
    f"warp_backward(Tensor gradient, {_ARRAYS}, bool[3] wanted, {_SAMPLING}) -> (Tensor, Tensor, Tensor)",
    tags=_TAGS,
)
_WARP = torch.ops.trilerp.warp.default
_BACKWARD = torch.ops.trilerp.warp_backward.default


def as_own(value: Any, others: Sequence[Any]) -> Tensor:
    device = next(other.device for other in leaves_of(others) if isinstance(other, Tensor))
    if isinstance(value, Tensor):
        return value.to(device) if value.device.type == "cpu" else value
    if isinstance(value, list | tuple) and any(isinstance(leaf, Tensor) for leaf in leaves_of(value)):
        return torch.stack([as_own(part, others) for part in value])
    if isinstance(value, np.ndarray):
        # It is a copy, since autograd would not notice a later write.
        value = value.astype(value.dtype.newbyteorder("="), order="C")
    return torch.as_tensor(value, dtype=None if is_array(value) else torch.float64, device=device)


def as_own_type(dtype: Any) -> torch.dtype:
    if isinstance(dtype, type) and issubclass(dtype, np.number):
        return getattr(torch, dtype.__name__)
    return dtype if isinstance(dtype, torch.dtype) else getattr(torch, type_name(as_dtype(dtype)))


def is_complex(dtype: torch.dtype) -> bool:
    return dtype.is_complex


def _are_plain(*tensors: Maybe) -> bool:
    """Whether they are just memory, and nothing watches what is done with them."""
    for tensor in tensors:
        if tensor is not None and not (
            type(tensor) in _PLAIN_TYPES
            and torch._C._has_storage(tensor)
            and not (tensor.is_meta or tensor.is_neg() or tensor._is_zerotensor())
        ):
            return False
    return not (torch._C._len_torch_dispatch_stack() or torch._C._is_tracing())


def _are_transformed(*tensors: Maybe) -> bool:
    is_wrapped = torch._C._functorch.is_functorch_wrapped_tensor
    return torch._C._are_functorch_transforms_active() or any(
        is_wrapped(each) for each in tensors if each is not None
    )


def _are_differentiated(*tensors: Maybe) -> bool:
    if torch.is_grad_enabled():
        for tensor in tensors:
            if tensor is not None and tensor.requires_grad:
                return True
    return forward_ad._current_level >= 0


@functools.cache
def _in_quick_form(function: Any) -> Any:
    """`torch.func` needs a `setup_context`. With one, PyTorch inspects a signature in each call, which takes 25 µs."""

    def forward(ctx: Any, *arguments: Any) -> Any:
        result = function.forward(*arguments)
        function.setup_context(ctx, arguments, result)
        return result

    methods = {"forward": forward, "backward": function.backward, "jvp": function.jvp}
    return type(
        function.__name__, function.__bases__, {name: staticmethod(each) for name, each in methods.items()}
    )


def apply_function(function: Any, tensors: Sequence[Maybe], *settings: Any) -> Any:
    if torch._C._are_functorch_transforms_active():
        return function.apply(*tensors, *settings)
    call = _in_quick_form(function).apply if _are_differentiated(*tensors) else function.forward
    return call(*tensors, *settings)


def warp(
    input: Tensor, matrices: Maybe, field: Maybe, space: Sequence[int], dtype: torch.dtype, sampling: Sampling
) -> Tensor:
    if torch.compiler.is_dynamo_compiling() or not _are_plain(input, matrices, field):
        return _traced_warp(input, matrices, field, space, dtype, *sampling)
    if not _are_differentiated(input, matrices, field):
        return kernels.values(input, matrices, field, space, dtype, sampling)
    return apply_function(_Warp, (input, matrices, field), space, dtype, sampling)


@torch.compiler.allow_in_graph
def _traced_warp(*given: Any) -> Tensor:
    if torch._C._is_tracing():
        raise NotImplementedError("torch.jit.trace cannot record trilerp's operators: use torch.export")
    if _are_transformed(*given[:3]):
        return _Warp.apply(*given[:5], Sampling(*given[5:]))
    return _WARP(*given)


def gradients(
    gradient: Tensor, input: Tensor, matrices: Maybe, field: Maybe, wanted: Sequence[bool], sampling: Sampling
) -> Three:
    tensors = gradient, input, matrices, field
    if not any(wanted):
        return None, None, None
    if _are_plain(*tensors):
        if not _are_differentiated(*tensors):
            return kernels.gradients(*tensors, wanted, sampling)
        return apply_function(_Gradients, tensors, wanted, sampling)
    if _are_transformed(*tensors):
        return _Gradients.apply(*tensors, wanted, sampling)
    return _only(wanted, _BACKWARD(*tensors, wanted, *sampling))


def _only(wanted: Sequence[bool], results: Sequence[Tensor]) -> Three:
    first, second, third = (
        each if is_wanted else None for each, is_wanted in zip(results, wanted, strict=True)
    )
    return first, second, third


def _padded(input: Tensor, results: Three) -> tuple[Tensor, ...]:
    """An operator gives an empty tensor for a gradient that is not wanted."""
    return tuple(input.new_empty(0) if each is None else each for each in results)


def _batch_first(size: int, tensors: Sequence[Maybe], dims: Sequence[int | None]) -> list[Any]:
    """What `vmap` maps over becomes one more axis of items."""
    return [
        None
        if tensor is None
        else tensor.expand(size, *tensor.shape)
        if dim is None
        else tensor.movedim(dim, 0)
        for tensor, dim in zip(tensors, dims, strict=False)
    ]


@contextlib.contextmanager
def _primals_of(ctx: Any) -> Iterator[list[Any]]:
    """PyTorch switches forward mode off in a `jvp`, so an outer `jacfwd` would take its result for a constant."""
    with forward_ad._set_fwd_grad_enabled(True):
        yield [None if each is None else forward_ad.unpack_dual(each).primal for each in ctx.saved_tensors]


class _Warp(torch.autograd.Function):
    @staticmethod
    def forward(
        input: Tensor,
        matrices: Maybe,
        field: Maybe,
        space: Sequence[int],
        dtype: torch.dtype,
        sampling: Sampling,
    ) -> Tensor:
        if _are_plain(input, matrices, field):
            return kernels.values(input, matrices, field, space, dtype, sampling)
        with torch._C._AutoDispatchBelowAutograd():
            return _WARP(input, matrices, field, space, dtype, *sampling)

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
        ctx.save_for_backward(*inputs[:3])
        ctx.save_for_forward(*inputs[:3])
        ctx.set_materialize_grads(False)
        ctx.space, ctx.dtype, ctx.sampling = inputs[3:]

    @staticmethod
    def backward(ctx: Any, gradient: Maybe) -> tuple[Maybe, ...]:  # type: ignore[override]
        if gradient is None:
            return (None,) * 6
        input, matrices, field = ctx.saved_tensors
        return (
            *gradients(gradient, input, matrices, field, ctx.needs_input_grad[:3], ctx.sampling),
            None,
            None,
            None,
        )

    @staticmethod
    def jvp(ctx: Any, *tangents: Maybe) -> Maybe:
        at = derivatives.Derivatives(warp, gradients, ctx.space, ctx.dtype, ctx.sampling)
        with _primals_of(ctx) as arrays:
            return at.tangent(arrays, tangents[:3]) if ctx.dtype.is_floating_point else None

    @staticmethod
    def vmap(info: Any, dims: Sequence[int | None], *arguments: Any) -> tuple[Tensor, int]:
        return warp(*_batch_first(info.batch_size, arguments[:3], dims), *arguments[3:]), 0


class _Gradients(torch.autograd.Function):
    @staticmethod
    def forward(
        gradient: Tensor,
        input: Tensor,
        matrices: Maybe,
        field: Maybe,
        wanted: Sequence[bool],
        sampling: Sampling,
    ) -> Three:
        if _are_plain(gradient, input, matrices, field):
            return kernels.gradients(gradient, input, matrices, field, wanted, sampling)
        with torch._C._AutoDispatchBelowAutograd():
            return _only(wanted, _BACKWARD(gradient, input, matrices, field, wanted, *sampling))

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Any, ...], output: Three) -> None:
        gradient, input, _, _, ctx.wanted, ctx.sampling = inputs
        ctx.save_for_backward(*inputs[:4])
        ctx.save_for_forward(*inputs[:4])
        ctx.set_materialize_grads(False)
        space = tuple(gradient.shape[input.dim() - ctx.sampling.axes :])
        ctx.at = derivatives.Derivatives(warp, gradients, space, gradient.dtype, ctx.sampling)

    @staticmethod
    def backward(ctx: Any, *directions: Maybe) -> tuple[Maybe, ...]:
        gradient, *arrays = ctx.saved_tensors
        of_gradient = ctx.at.tangent(arrays, directions) if ctx.needs_input_grad[0] else None
        return (
            of_gradient,
            *ctx.at.curvature(gradient, arrays, directions, ctx.needs_input_grad[1:4]),
            None,
            None,
        )

    @staticmethod
    def jvp(ctx: Any, *tangents: Maybe) -> tuple[Maybe, ...]:
        with _primals_of(ctx) as (gradient, *arrays):
            parts = [ctx.at.curvature(gradient, arrays, tangents[1:4], ctx.wanted)]
            if tangents[0] is not None:
                parts.append(ctx.at.gradients(tangents[0], *arrays, ctx.wanted, ctx.sampling))
            return tuple(
                derivatives.total([torch.zeros_like(array), *terms]) if is_wanted else None
                for array, is_wanted, *terms in zip(arrays, ctx.wanted, *parts, strict=True)
            )

    @staticmethod
    def vmap(info: Any, dims: Sequence[int | None], *arguments: Any) -> tuple[Three, tuple[int | None, ...]]:
        results = gradients(*_batch_first(info.batch_size, arguments[:4], dims), *arguments[4:])
        return results, tuple(None if each is None else 0 for each in results)


def _register(key: str, forward: Callable[..., Tensor], backward: Callable[..., Three]) -> None:
    """An operator has each field of a `Sampling` as an argument of its own."""
    _LIBRARY.impl("warp", lambda *given: forward(*given[:5], Sampling(*given[5:])), key)
    _LIBRARY.impl(
        "warp_backward", lambda *given: _padded(given[1], backward(*given[:5], Sampling(*given[5:]))), key
    )


def _register_vmap(operator: Any, tensors: int) -> None:
    def rule(info: Any, dims: Sequence[int | None], *given: Any) -> tuple[Any, Any]:
        result = operator(*_batch_first(info.batch_size, given[:tensors], dims), *given[tensors:])
        return result, 0 if operator is _WARP else tuple(
            0 if is_wanted else None for is_wanted in given[tensors]
        )

    torch.library.register_vmap(operator, rule, lib=_LIBRARY)


_register("CompositeExplicitAutograd", kernels.values, kernels.gradients)
_register(
    "Autograd",
    lambda *given: apply_function(_Warp, given[:3], *given[3:]),
    lambda *given: apply_function(_Gradients, given[:4], *given[4:]),
)
_register_vmap(_WARP, 3)
_register_vmap(_BACKWARD, 4)


@torch.library.register_fake(_WARP, lib=_LIBRARY)
def _fake_values(
    input: Tensor, matrices: Maybe, field: Maybe, space: Any, dtype: Any, *sampling: Any
) -> Tensor:
    return kernels.room_for_values(input, space, dtype, Sampling(*sampling).axes)


@torch.library.register_fake(_BACKWARD, lib=_LIBRARY)
def _fake_gradients(
    gradient: Tensor, input: Tensor, matrices: Maybe, field: Maybe, wanted: Sequence[bool], *sampling: Any
) -> tuple[Tensor, ...]:
    return _padded(input, kernels.room_for_gradients((input, matrices, field), wanted))
