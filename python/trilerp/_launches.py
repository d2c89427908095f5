"""Launches of a kernel."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _native
from ._arrays import as_bytes
from ._call import AnyArray, Call, is_array
from ._devices import Device
from ._grids import Grid
from ._overlap import refuse_overlap
from ._structs import check_layout, is_structured
from ._textures import DeviceTexture, Sampler, Table, Texture, channel_axis_of

if TYPE_CHECKING:
    from ._derivatives import Derivative
    from ._kernels import Kernel

_Arguments: TypeAlias = "list[tuple[str, _native._Argument]]"

# What each kind of binding takes besides arrays, and the words for all that it takes.
_TAKES = {
    "buffer": ((), "an array"),
    "texture": ((Grid, DeviceTexture), "an array"),
    "table": ((Table,), "a trilerp.Table"),
    "sampler": ((Sampler, Table), "a trilerp.Sampler"),
}
VALUES = ("uniform", "override")
_WORKGROUPS = "workgroups of the launch"


@dataclass(frozen=True)
class Launch:
    """What `Kernel.launch` gives. It can be called again and again."""

    _kernel: "Kernel"
    # The sides in invocations, or an array that counts workgroups.
    _size: tuple[int, ...] | AnyArray
    _device: Device | str | None
    _fast_math: bool

    def __call__(self, /, **bindings: Any) -> None:
        """Runs the kernel. With arrays on the CPU it has ended on return, and on CUDA it is in order with their stream.

        A buffer or a texture takes an array, and a texture also a `Texture`, a `DeviceTexture` or a `Grid`. A uniform
        or an override takes numbers, and a struct also a dict of its fields or a structured array.
        """
        kernel, settings = self._kernel, (self._size, self._device, self._fast_math)
        kernel._repeats.launch(self._run, kernel._native, kernel._flatten, settings, bindings)

    def time(self, /, **bindings: Any) -> float:
        """Runs the kernel, waits, and gives its seconds by the device's clock, without compiling and copying."""
        return self._run(bindings, is_timed=True)

    def gradients(
        self,
        seeds: Mapping[str, AnyArray],
        of: Sequence[str],
        *,
        tape_budget: int | None = None,
        float_atomics: bool = False,
    ) -> "Derivative":
        """Reverse mode. Called with the bindings, it takes `seeds`, the gradients of outputs, to those `of` inputs.

        `tape_budget` is the most bytes for the tape of the kernel's loops. With `float_atomics`, sums take less time
        and memory, but their last bits vary.

        >>> import numpy as np
        >>> from trilerp import Kernel
        >>> square = Kernel('''
        ...     var<storage, read_write> data: array<f32>;
        ...     @compute @workgroup_size(2) fn main(@builtin(global_invocation_id) id: vec3u) { data[id.x] *= data[id.x]; }''')
        >>> square.launch(2).gradients({"data": np.float32([1, 1])}, of=["data"])(data=np.float32([3, 4]))
        {'data': array([6., 8.], dtype=float32)}
        """
        from ._derivatives import Derivative, Options

        return Derivative(self, seeds, of, Options(False, tape_budget, float_atomics))

    def tangents(self, tangents: Mapping[str, Any], of: Sequence[str]) -> "Derivative":
        """Forward mode. Called with the bindings, it takes `tangents` of inputs to those `of` outputs."""
        from ._derivatives import Derivative, Options

        return Derivative(self, tangents, of, Options(True))

    def _run(self, bindings: dict[str, Any], stream: int | None = None, is_timed: bool = False) -> float:
        arguments, arrays = self._sorted(bindings)
        written = [name for name in arrays if self._kernel._bindings[name].written]
        counts = {} if isinstance(self._size, tuple) else {_WORKGROUPS: self._size}
        call = Call(
            {**arrays, **counts, **residents_in(bindings)},
            self._device,
            stream=stream,
            is_recordable=not is_timed,
        )
        tensors = {name: call.take(name, array, is_written=name in written) for name, array in arrays.items()}
        refuse_overlap(arrays, tensors, written)
        arguments += self._as_arguments(tensors, bindings)
        size = call.take(_WORKGROUPS, self._size) if counts else self._size
        native = self._kernel._native
        seconds = native.launch(call.native, call.waits, size, self._fast_math, arguments, is_timed)
        if call.recording is not None:
            call.recording.kernels.append(native)
        call.finish()
        return seconds

    def _sorted(self, bindings: Mapping[str, Any]) -> tuple[_Arguments, dict[str, AnyArray]]:
        """The arguments for all but the arrays, and those."""
        kernel, arrays = self._kernel, {}
        arguments: _Arguments = []
        for name, value in bindings.items():
            if name not in kernel._bindings:
                kernel._native.check_name(name)
            kind = kernel._bindings[name].kind
            array = value.array if kind == "texture" and isinstance(value, Texture) else value
            if kind in VALUES:
                arguments.extend(kernel._flatten(name, value))
            elif isinstance(value, _TAKES[kind][0]):
                arguments.append((name, value._native))
            elif kind == "buffer" and is_array(array) and is_structured(array):
                check_layout(kernel._native, name, array.dtype)
                arrays[name] = as_bytes(array)
            elif kind in ("buffer", "texture") and is_array(array):
                arrays[name] = array
            else:
                raise TypeError(
                    f"`{name}` is a {kind}, which takes {_TAKES[kind][1]}, not {type(array).__name__}"
                )
        return arguments, arrays

    def _as_arguments(self, tensors: Mapping[str, _native.Tensor], bindings: Mapping[str, Any]) -> _Arguments:
        declared = self._kernel._bindings
        return [
            (name, tensor if declared[name].kind == "buffer" else _texture(name, tensor, bindings[name]))
            for name, tensor in tensors.items()
        ]


def residents_in(bindings: Mapping[str, Any]) -> dict[str, DeviceTexture | Table]:
    """The bindings that lie on a device and are no arrays."""
    return {name: value for name, value in bindings.items() if isinstance(value, DeviceTexture | Table)}


def _texture(
    name: str, tensor: _native.Tensor, given: object
) -> tuple[_native.Tensor, str | None, int | None]:
    if not isinstance(given, Texture):
        return tensor, None, None
    reading = None if given.reading is None else str(given.reading)
    return tensor, reading, channel_axis_of(name, given.channel_axis, len(tensor.shape))
