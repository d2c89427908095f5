"""The warp and its adjoint in JAX, as callbacks that work on XLA's own buffers and stream."""

import functools
import threading
from collections.abc import Callable, Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax.experimental.buffer_callback import Buffer, buffer_callback

from . import _native
from ._call import AnyArray
from ._devices import Device
from ._repeats import describer
from ._sampling import Sampling, fill_gradients, fill_values

xp = jnp

# Its `stream` is that of this thread's callback, or `None` on a CPU.
_callback = threading.local()
_BUFFERS = _native.Library(Buffer.__dlpack__, lambda *_: None, lambda _: _callback.stream, holds=False)
_repeat = _native.Repeats(lambda kind: _BUFFERS if kind is Buffer else describer(kind), Device).call


def as_own(value: Any, others: Sequence[Any]) -> AnyArray:
    return jnp.asarray(value)


def as_own_type(dtype: Any) -> Any:
    return jax.dtypes.canonicalize_dtype(dtype)


def is_complex(dtype: Any) -> bool:
    return bool(jnp.issubdtype(dtype, jnp.complexfloating))


def _fill_values(
    input: AnyArray, matrices: AnyArray, field: AnyArray, output: AnyArray, *settings: Any
) -> None:
    fill_values(input, matrices, field, output, Sampling(*settings), _callback.stream)


def _fill_gradients(
    gradient: AnyArray, input: AnyArray, matrices: AnyArray, field: AnyArray, results: Any, *settings: Any
) -> None:
    fill_gradients(gradient, input, matrices, field, results, Sampling(*settings), _callback.stream)


def _call(fill: Callable[..., None], results: Any, sampling: Sampling, *arrays: AnyArray) -> Any:
    def callback(context: Any, outputs: Any, *inputs: Any) -> None:
        is_on_host = inputs[0].__dlpack_device__()[0] == 1
        _callback.stream = None if is_on_host else context.stream
        if is_on_host:
            inputs, outputs = jax.tree.map(np.asarray, (inputs, outputs))
        _repeat(fill, inputs, outputs, (*sampling,))

    # What `vmap` maps over becomes one more axis of items.
    return buffer_callback(callback, results, vmap_method="broadcast_all")(*arrays)


def _values(
    input: AnyArray, matrices: AnyArray, field: AnyArray, space: Sequence[int], dtype: Any, sampling: Sampling
) -> AnyArray:
    result = jax.ShapeDtypeStruct((*input.shape[: input.ndim - sampling.axes], *space), dtype)
    return _call(_fill_values, result, sampling, input, matrices, field)


def _forward(*arguments: Any) -> tuple[AnyArray, Any]:
    """An array that is not differentiated is kept in another place than one that is, which `_backward` can tell."""
    given, settings = arguments[:3], arguments[3:]
    arrays = [None if each is None else each.value for each in given]
    kept = [{bool(each and each.perturbed): array} for each, array in zip(given, arrays, strict=True)]
    return _warp(*arrays, *settings), kept


def _backward(space: Sequence[int], dtype: Any, sampling: Sampling, kept: Any, gradient: AnyArray) -> Any:
    if isinstance(gradient, jax.custom_derivatives.SymbolicZero) or gradient.dtype == jax.dtypes.float0:
        return None, None, None
    arrays = [array for each in kept for array in each.values()]
    results = tuple(
        jax.ShapeDtypeStruct(array.shape, array.dtype)
        if True in each and jnp.issubdtype(array.dtype, jnp.floating)
        else None
        for each, array in zip(kept, arrays, strict=True)
    )
    return _call(_fill_gradients, results, sampling, gradient, *arrays)


_warp = jax.custom_vjp(_values, nondiff_argnums=(3, 4, 5))
_warp.defvjp(_forward, _backward, symbolic_zeros=True)


# Each callback is a new function, so without this an eager call would compile it anew.
@functools.partial(jax.jit, static_argnums=(3, 4, 5))
def _compiled(*arguments: Any) -> AnyArray:
    return _warp(*arguments)


def warp(
    input: AnyArray, matrices: AnyArray, field: AnyArray, space: Sequence[int], dtype: Any, sampling: Sampling
) -> AnyArray:
    return _compiled(
        input, matrices, field, tuple(space), dtype, sampling._replace(numbers=tuple(sampling.numbers))
    )
