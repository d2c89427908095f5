"""Finds the framework that tracks a call's arrays, to differentiate, batch or compile it. It imports none itself."""

import sys
from collections.abc import Sequence
from typing import Any, Protocol

from ._call import AnyArray, is_array
from ._devices import Device
from ._resampling import ArgumentTypeError, check_mode, check_order
from ._sampling import Sampling


class Framework(Protocol):
    """`_torch_ops` or `_jax_ops`."""

    # Its module of array functions.
    xp: Any

    def as_own(self, value: Any, others: Sequence[Any]) -> AnyArray:
        """An array of the framework, where the first of `others` that is one lies."""

    def as_own_type(self, dtype: Any) -> Any: ...

    def is_complex(self, dtype: Any) -> bool: ...

    def warp(
        self,
        input: AnyArray,
        matrices: AnyArray,
        field: AnyArray,
        space: Sequence[int],
        dtype: Any,
        sampling: Sampling,
    ) -> AnyArray: ...


def _is_tracked(torch: Any, tensor: Any) -> bool:
    return (
        torch.compiler.is_dynamo_compiling()
        or (tensor.requires_grad and torch.is_grad_enabled())
        or type(tensor).__torch_dispatch__ is not torch.Tensor.__torch_dispatch__
        or not torch._C._has_storage(tensor)
        or torch.autograd.forward_ad.unpack_dual(tensor).tangent is not None
        or torch._C._len_torch_dispatch_stack() > 0
        or torch._C._is_tracing()
    )


def leaves_of(values: Sequence[Any]) -> list[Any]:
    """All that they hold, in lists and tuples too, but plain numbers."""
    leaves = []
    for value in values:
        if isinstance(value, (list, tuple)):
            leaves += leaves_of(value)
        elif not isinstance(value, (int, float)):
            leaves.append(value)
    return leaves


def tracker_of(*arrays: Any) -> Framework | None:
    torch, jax = sys.modules.get("torch"), sys.modules.get("jax")
    for array in leaves_of(arrays) if torch or jax else ():
        if torch is not None and isinstance(array, torch.Tensor):
            if _is_tracked(torch, array):
                from . import _torch_ops

                return _torch_ops
        elif jax is not None and isinstance(array, jax.core.Tracer):
            from . import _jax_ops

            return _jax_ops
    return None


def check_untracked(name: str, number: Any) -> None:
    if tracker_of(number) is not None:
        raise ArgumentTypeError(f"`{name}` has no gradient, and cannot be traced: pass a number")


def result_type(framework: Framework, input: AnyArray, output: Any) -> Any:
    if not isinstance(output, type) and is_array(output):
        raise ArgumentTypeError(
            "`output` can only name a type where gradients are tracked or a call is traced"
        )
    dtype = input.dtype if output is None else framework.as_own_type(output)
    if framework.is_complex(input.dtype) or framework.is_complex(dtype):
        raise ArgumentTypeError(
            "complex numbers have no gradients here: pass the real and imaginary parts apart"
        )
    return dtype


def sampling_of(
    map: str,
    axes: int,
    style: tuple[int, str, Any, bool],
    device: Device | str | None,
    numbers: Sequence[float] = (),
    float_atomics: bool = False,
) -> Sampling:
    """Checks SciPy's `order`, `mode`, `cval` and `prefilter`."""
    order, mode, cval, prefilter = style
    check_untracked("cval", cval)
    name = device.name if isinstance(device, Device) else device
    order, mode = check_order(order), check_mode(mode)
    return Sampling(
        map, axes, order, mode, float(cval), bool(prefilter), numbers, (), bool(float_atomics), name
    )
