"""Any kernel as a JAX function, with gradients that have the same bits in every run and on every device."""

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax.experimental.buffer_callback import buffer_callback

from ._call import AnyArray, Call
from ._derivatives import Options, has_no_fields, leaves_in
from ._kernel_functions import OutputSpec, Pure, check_outputs
from ._kernels import Kernel, Texture

__all__ = ["function"]

# The most calls with different plain values that a function keeps compiled.
_KEPT_CALLS = 64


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

    It works under `jit`, `grad` and `vmap`. `outputs` has the shape of each, or a shape and a type other than `float32`.
    An output starts as zeros, or as the array that is passed for it. The options are those of `Launch.gradients`.
    """
    launch = kernel.launch(size, fast_math=fast_math)
    shapes, options = check_outputs(launch, outputs), Options(False, tape_budget, float_atomics)
    compiled: dict[Any, Callable[..., Any]] = {}

    def call(**bindings: Any) -> Any:
        pure, arrays = Pure.split(
            launch, bindings, shapes, _is_own, lambda shape, dtype, _: jnp.zeros(shape, dtype)
        )
        # A trace keeps NumPy's arrays by their identity, and a uniform's owner may change it.
        arrays = [
            each.copy() if isinstance(each, np.ndarray) and pure.is_uniform(at) else each
            for at, each in enumerate(arrays)
        ]
        # Each callback is a new function, so without this an eager call would compile it anew.
        key = _key_of(pure)
        if key not in compiled and len(compiled) >= _KEPT_CALLS:
            compiled.clear()
        results = compiled.setdefault(key, _differentiable(pure, options))(*arrays)
        return results[0] if len(results) == 1 else results

    return call


def _is_own(value: Any) -> bool:
    return isinstance(value, jax.Array | np.ndarray)


def _key_of(pure: Pure) -> Any:
    textures = [
        (each.reading, each.channel_axis) if isinstance(each, Texture) else None
        for each in pure.template.values()
    ]
    leaves = leaves_in(pure.template, has_no_fields).items()
    plain = [
        (path, repr(value) if isinstance(value, int | float | list | tuple | np.generic) else value)
        for path, value in leaves
    ]
    return (*pure.paths, *textures, *plain)


def _call(
    pure: Pure, fill: Callable[..., None], results: Any, arrays: Sequence[AnyArray], **settings: Any
) -> Any:
    """Gives `fill` the results' buffers, those of `arrays`, and the stream."""

    def callback(context: Any, outputs: Any, *inputs: Any) -> None:
        if inputs[0].__dlpack_device__()[0] == 1:
            return fill(*jax.tree.map(np.asarray, (outputs, list(inputs))), None)
        buffers = list(inputs)
        for position in filter(pure.is_uniform, range(len(pure.paths))):
            buffer = buffers[position]
            call = Call({"a uniform": buffer}, None, stream=context.stream)
            buffers[position] = np.frombuffer(call.take("a uniform", buffer).read(call.native), buffer.dtype)
        return fill(outputs, buffers, context.stream)

    return buffer_callback(callback, results, vmap_method="sequential", **settings)(*arrays)


def _values(pure: Pure, *arrays: AnyArray) -> tuple[AnyArray, ...]:
    def run(outputs: Sequence[AnyArray], inputs: list[AnyArray], stream: int | None) -> None:
        for position, output in zip(pure.written, outputs, strict=True):
            inputs[position] = output
        pure.launch._run(pure.bindings(inputs), stream)

    results = [jax.ShapeDtypeStruct(arrays[at].shape, arrays[at].dtype) for at in pure.written]
    aliases = {at: index for index, at in enumerate(pure.written)}
    written = _call(pure, run, results, arrays, input_output_aliases=aliases)
    return tuple(written[aliases[at]] for at in pure.returned)


def _gradients(pure: Pure, options: Options, kept: Any, gradients: Sequence[AnyArray]) -> tuple[Any, ...]:
    arrays = [array for each in kept for array in each.values()]
    wanted = [
        at for at, each in enumerate(kept) if True in each and jnp.issubdtype(arrays[at].dtype, jnp.floating)
    ]
    seeds = {
        at: seed.astype(pure.real_of(at))
        for at, seed in zip(pure.returned, gradients, strict=True)
        if not isinstance(seed, jax.custom_derivatives.SymbolicZero) and seed.dtype != jax.dtypes.float0
    }
    if not seeds or not wanted:
        return (None,) * len(arrays)
    count = len(arrays)

    def run(outputs: Mapping[int, AnyArray], inputs: list[AnyArray], stream: int | None) -> None:
        pure.fill(inputs[:count], dict(zip(given, inputs[count:], strict=True)), outputs, options, stream)

    given = list(seeds)
    found = _call(
        pure,
        run,
        {at: jax.ShapeDtypeStruct(arrays[at].shape, pure.real_of(at)) for at in wanted},
        [*arrays, *seeds.values()],
    )
    return tuple(found[at].astype(array.dtype) if at in found else None for at, array in enumerate(arrays))


def _differentiable(pure: Pure, options: Options) -> Callable[..., Any]:
    def forward(*given: Any) -> tuple[Any, Any]:
        """An array that is differentiated is kept under another key than one that is not."""
        return values(*(each.value for each in given)), [{bool(each.perturbed): each.value} for each in given]

    values = jax.custom_vjp(lambda *arrays: _values(pure, *arrays))
    values.defvjp(forward, functools.partial(_gradients, pure, options), symbolic_zeros=True)
    return jax.jit(values)
