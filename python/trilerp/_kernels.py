"""Kernels, and what binds to them."""

import operator
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from . import _native
from ._call import AnyArray, Call, integer, is_array, on_host
from ._devices import Device
from ._float_mode import in_default_float_mode
from ._grids import Grid
from ._overlap import refuse_overlap
from ._repeats import new_repeats

if TYPE_CHECKING:
    from ._derivatives import Derivative

_Arguments: TypeAlias = "list[tuple[str, _native._Argument]]"


class Sampler:
    """How a texture is sampled, in the command line's words. The default is `linear`, `clamp` and `exact`.

    >>> Sampler("bspline", "repeat", "texels")
    trilerp.Sampler('bspline,repeat,exact,texels')
    """

    def __init__(self, *words: str) -> None:
        if not all(isinstance(word, str) for word in words):
            raise TypeError(f"`words` are strings, such as 'linear' and 'border=0.5', not {words}")
        self._words = ",".join(words)
        self._native = _native.Sampler(self._words)

    def _as_plain_values(self) -> str:
        return self._words

    def __reduce__(self) -> tuple[type["Sampler"], tuple[str]]:
        return Sampler, (str(self),)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sampler) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))

    def __str__(self) -> str:
        return self._native.words()

    def __repr__(self) -> str:
        return f"trilerp.Sampler({str(self)!r})"


@dataclass(frozen=True, eq=False)
class Texture:
    """An array as a texture, with no copy, where the defaults do not suit.

    By default, 8- and 16-bit integers read as normalised, and an axis more than the texture has is the last, and
    holds channels.

    >>> import numpy as np
    >>> planes = Texture(np.zeros((3, 480, 640), np.uint8), reading="srgb", channel_axis=0)
    """

    array: AnyArray
    _: KW_ONLY
    reading: Literal["normalized", "plain", "srgb"] | None = None
    channel_axis: int | None = None

    def _as_plain_values(self) -> tuple[AnyArray, str, int | None]:
        axis = self.channel_axis
        return self.array, repr(self.reading), None if axis is None else operator.index(axis)


class Kernel:
    """A WGSL compute shader. `includes` holds more sources by name, and each sees the others' declarations.

    >>> import numpy as np
    >>> double = Kernel('''
    ...     var<storage, read_write> data: array<f32>;
    ...     @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) { data[id.x] *= 2; }''')
    >>> data = np.float32([1, 2, 3])
    >>> double.launch(3)(data=data)
    >>> data.tolist()
    [2.0, 4.0, 6.0]
    """

    def __init__(
        self,
        source: str,
        entry: str | None = None,
        *,
        name: str = "kernel.wgsl",
        includes: Mapping[str, str] | None = None,
    ) -> None:
        if not isinstance(source, str):
            raise TypeError(
                f"`source` is WGSL text, not {type(source).__name__}: Kernel.from_file reads a file"
            )
        if not isinstance(includes, Mapping | None):
            raise TypeError("`includes` maps names to WGSL text: Kernel.from_file takes a list of paths")
        self.__setstate__(([(name, source), *(includes or {}).items()], entry))

    @classmethod
    def from_file(
        cls,
        path: str | os.PathLike[str],
        entry: str | None = None,
        *,
        includes: Sequence[str | os.PathLike[str]] = (),
    ) -> "Kernel":
        """The kernel in a UTF-8 file."""
        others = {os.fspath(other): Path(other).read_text("utf-8") for other in includes}
        return cls(Path(path).read_text("utf-8"), entry, name=os.fspath(path), includes=others)

    def launch(
        self, size: int | Sequence[int], *, device: Device | str | None = None, fast_math: bool = False
    ) -> "Launch":
        """A launch of `size` invocations, x first, rounded up to whole workgroups. Call it with the bindings by name."""
        try:
            sides = tuple(map(operator.index, size if isinstance(size, Sequence) else [size]))
        except TypeError:
            raise TypeError(f"`size` is an integer, or up to three of them, not {size!r}") from None
        if not 1 <= len(sides) <= 3 or not all(0 <= side < 2**32 for side in sides):
            raise ValueError(f"`size` is one to three counts under 2**32, not {sides}")
        return Launch(self, sides, device, bool(fast_math))

    def __getstate__(self) -> tuple[list[tuple[str, str]], str]:
        return self._sources, self._native.entry()

    def __setstate__(self, state: tuple[list[tuple[str, str]], str | None]) -> None:
        self._sources: list[tuple[str, str]] = state[0]
        self._native: _native.Kernel = _native.Kernel(*state)
        self._bindings = {name: (kind, is_written) for name, kind, is_written in self._native.bindings()}
        self._repeats = new_repeats()

    def __repr__(self) -> str:
        return f"<trilerp.Kernel {self._native.entry()}({', '.join(self._bindings)})>"


@dataclass(frozen=True)
class Launch:
    """What `Kernel.launch` gives. It can be called again and again."""

    _kernel: Kernel
    _size: tuple[int, ...]
    _device: Device | str | None
    _fast_math: bool

    def __call__(self, /, **bindings: Any) -> None:
        """Runs the kernel. With arrays on the CPU it has ended on return, and on CUDA it is in order with their stream.

        A buffer or a texture takes an array, and a texture also a `Texture` or a `Grid`. A uniform or an override
        takes numbers, and a struct also a dict of its fields.
        """
        kernel, settings = self._kernel, (self._size, self._device, self._fast_math)
        kernel._repeats.launch(self._run, kernel._native, flatten, settings, bindings)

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

    def _run(self, bindings: dict[str, Any], stream: int | None = None) -> None:
        arguments, arrays = self._sorted(bindings)
        call = Call(arrays, self._device, stream=stream)
        written = [name for name in arrays if self._kernel._bindings[name][1]]
        tensors = {name: call.take(name, array, is_written=name in written) for name, array in arrays.items()}
        refuse_overlap(arrays, tensors, written)
        arguments += self._as_arguments(tensors, bindings)
        self._kernel._native.launch(call.native, call.waits, self._size, self._fast_math, arguments)
        call.finish()

    def _sorted(self, bindings: Mapping[str, Any]) -> tuple[_Arguments, dict[str, AnyArray]]:
        """The arguments for all but the arrays, and those."""
        kernel, arrays = self._kernel, {}
        arguments: _Arguments = []
        for name, value in bindings.items():
            if name not in kernel._bindings:
                kernel._native.check_name(name)
            kind, _ = kernel._bindings[name]
            array = value.array if kind == "texture" and isinstance(value, Texture) else value
            if kind == "value":
                arguments.extend(_settings(name, value))
            elif kind == "table":
                raise NotImplementedError(f"`{name}` is a table of textures, which only Rust can fill")
            elif isinstance(value, Sampler | Grid) and kind == (
                "texture" if isinstance(value, Grid) else "sampler"
            ):
                arguments.append((name, value._native))
            elif kind != "sampler" and is_array(array):
                arrays[name] = array
            else:
                wanted = "a trilerp.Sampler" if kind == "sampler" else "an array"
                raise TypeError(f"`{name}` is a {kind}, which takes {wanted}, not {type(array).__name__}")
        return arguments, arrays

    def _as_arguments(self, tensors: Mapping[str, _native.Tensor], bindings: Mapping[str, Any]) -> _Arguments:
        kinds = self._kernel._bindings
        return [
            (name, tensor if kinds[name][0] == "buffer" else _texture(name, tensor, bindings[name]))
            for name, tensor in tensors.items()
        ]


def _texture(
    name: str, tensor: _native.Tensor, given: object
) -> tuple[_native.Tensor, str | None, int | None]:
    if not isinstance(given, Texture):
        return tensor, None, None
    axis = None if given.channel_axis is None else integer("channel_axis", given.channel_axis)
    rank = len(tensor.shape)
    if axis is not None and not -rank <= axis < rank:
        raise ValueError(f"`{name}` has {rank} axes, so its `channel_axis` cannot be {axis!r}")
    return (
        tensor,
        None if given.reading is None else str(given.reading),
        None if axis is None else axis % rank,
    )


def flatten(name: str, value: Any) -> list[tuple[str, list[float]]]:
    return list(_settings(name, value))


def _settings(path: str, value: Any) -> Iterator[tuple[str, list[float]]]:
    if isinstance(value, Mapping):
        for field, part in value.items():
            yield from _settings(f"{path}.{field}", part)
    elif isinstance(value, list | tuple) and any(isinstance(part, Mapping) for part in value):
        for index, part in enumerate(value):
            yield from _settings(f"{path}[{index}]", part)
    else:
        yield path, _numbers(path, value)


def _numbers(path: str, value: Any) -> list[float]:
    if isinstance(value, int) and value.bit_length() > 127:
        raise ValueError(f"`{path}` cannot hold an integer of {value.bit_length()} bits")
    if isinstance(value, int | float):
        return [value]
    if isinstance(value, list | tuple):
        return [number for part in value for number in _numbers(path, part)]
    return _numbers_in_array(path, value)


@in_default_float_mode
def _numbers_in_array(path: str, value: Any) -> list[float]:
    numbers = on_host(path, value)
    if numbers.dtype.kind not in "biuf":
        raise TypeError(f"`{path}` takes real numbers, not {type(value).__name__}")
    return list(numbers.ravel().tolist())
