"""Kernels: their sources, and what they bind."""

import functools
import math
import operator
import os
import weakref
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Literal, NamedTuple, TypeAlias

import numpy as np

from . import _native
from ._call import AnyArray, as_array, dtype_of, integer
from ._devices import Device
from ._launches import Launch
from ._repeats import new_repeats
from ._structs import dtype_named
from ._textures import Sampler, Texture
from ._uniforms import flatten

# Pickles of the first release look for these here.
__all__ = ["Kernel", "Launch", "Sampler", "Texture"]

_Path: TypeAlias = str | os.PathLike[str]
# Each with its name.
_Sources: TypeAlias = list[tuple[str, str]]


class Binding(NamedTuple):
    """What a name takes. It is `required` if the entry point uses it and it has no default."""

    kind: Literal["buffer", "texture", "table", "sampler", "uniform", "override"]
    declaration: str
    required: bool
    written: bool


class _Imports(NamedTuple):
    flags: dict[str, bool]
    # The name and the text of each, by its path.
    modules: dict[str, tuple[str, str]]
    # The path of the module that the sources are.
    root: str | None = None
    packages: dict[str, _Path] | None = None
    file: _Path | None = None

    @classmethod
    def checked(cls, flags: Any, packages: Any, modules: Any, file: _Path | None) -> "_Imports":
        def entries(name: str, given: Any, kinds: Any, what: str) -> dict[str, Any]:
            given = {} if given is None else given
            if not isinstance(given, Mapping) or not all(
                isinstance(key, str) and isinstance(value, kinds) for key, value in given.items()
            ):
                raise TypeError(f"`{name}` maps {what}")
            return dict(given)

        texts = entries("modules", modules, str, "paths such as 'package::noise' to text")
        return cls(
            entries("flags", flags, bool | np.bool, "names to True or False"),
            {path: (path, text) for path, text in texts.items()},
            packages=entries("packages", packages, str | os.PathLike, "names to folders"),
            file=file,
        )


class Kernel:
    """A compute shader in WGSL or WESL. `includes` holds more sources by name, and each sees the others' declarations.

    `flags` are for WESL's `@if`. An `import` is looked for in `modules`, which gives texts by their paths, and then in
    `packages`, which gives folders by their names.

    >>> double = Kernel('''
    ...     var<storage, read_write> data: array<f32>;
    ...     @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) { data[id.x] *= 2; }''')
    >>> data = np.float32([1, 2, 3])
    >>> double.launch(3)(data=data)
    >>> data.tolist(), double.workgroup_size, double.bindings["data"].kind
    ([2.0, 4.0, 6.0], (64, 1, 1), 'buffer')
    """

    # A living kernel of each text that imports nothing, from which its other entry points come with no parse.
    _parsed: ClassVar["weakref.WeakValueDictionary[object, Kernel]"] = weakref.WeakValueDictionary()

    def __init__(
        self,
        source: str,
        entry: str | None = None,
        *,
        name: str = "kernel.wgsl",
        includes: Mapping[str, str] | None = None,
        flags: Mapping[str, bool] | None = None,
        packages: Mapping[str, _Path] | None = None,
        modules: Mapping[str, str] | None = None,
    ) -> None:
        if not isinstance(source, str):
            raise TypeError(
                f"`source` is WGSL text, not {type(source).__name__}: Kernel.from_file reads a file"
            )
        if not isinstance(includes, Mapping | None):
            raise TypeError("`includes` maps names to WGSL text: Kernel.from_file takes a list of paths")
        sources = [(name, source), *(includes or {}).items()]
        self._parse(sources, entry, _Imports.checked(flags, packages, modules, None))

    @classmethod
    def from_file(
        cls,
        path: _Path,
        entry: str | None = None,
        *,
        includes: Sequence[_Path] = (),
        flags: Mapping[str, bool] | None = None,
        packages: Mapping[str, _Path] | None = None,
        modules: Mapping[str, str] | None = None,
    ) -> "Kernel":
        """The kernel in a UTF-8 file. Its imports from `package` are found in its folder."""
        others = {os.fspath(other): Path(other).read_text("utf-8") for other in includes}
        sources = [(os.fspath(path), Path(path).read_text("utf-8")), *others.items()]
        kernel = cls.__new__(cls)
        kernel._parse(sources, entry, _Imports.checked(flags, packages, modules, path))
        return kernel

    def _parse(self, sources: _Sources, entry: str | None, imports: _Imports) -> None:
        key = (*sources, frozenset(imports.flags.items()))
        if entry is not None and (known := self._parsed.get(key)) is not None:
            return self._adopt(known._native.with_entry(entry), sources, known._imports)
        native, root, modules = _native.Kernel.parse(sources, entry, imports)
        self._adopt(native, sources, _Imports(imports.flags, modules, root))
        if not modules:
            self._parsed[key] = self

    def _adopt(self, native: _native.Kernel, sources: _Sources, imports: _Imports) -> None:
        self._native: _native.Kernel = native
        self._sources: _Sources = sources
        self._imports: _Imports = imports
        self._bindings: dict[str, Binding] = {name: Binding(*facts) for name, *facts in native.bindings()}
        self._flatten = functools.partial(flatten, native)
        self._repeats = new_repeats()

    def with_entry(self, entry: str) -> "Kernel":
        """Another entry point of the same sources, which are not parsed again."""
        kernel = type(self).__new__(type(self))
        kernel._adopt(self._native.with_entry(entry), self._sources, self._imports)
        return kernel

    @property
    def entry(self) -> str:
        """The name of its entry point."""
        return self._native.entry()

    @property
    def entries(self) -> list[str]:
        """The names of all the compute entry points in its sources."""
        return self._native.entries()

    @property
    def bindings(self) -> dict[str, Binding]:
        """All that the sources declare for a launch to bind or set, by name."""
        return dict(self._bindings)

    @property
    def workgroup_size(self) -> tuple[int | None, int | None, int | None]:
        """Its sides, x first. One that an override gives is `None`."""
        return self._native.workgroup_size()

    def dtype(self, name: str, count: int = 0) -> np.dtype[Any]:
        """NumPy's type for a struct, or for the elements of a buffer or a uniform. An array of it binds to a buffer as it is, and a struct to a uniform too.

        A runtime-sized array that ends a struct gets `count` elements. In an array or a matrix, a `vec3` has four numbers.

        >>> kernel = Kernel('''
        ...     struct Particle { age: u32, position: vec3f }
        ...     var<storage, read_write> particles: array<Particle>;
        ...     @compute @workgroup_size(1) fn main() { particles[1].position.z = 7; }''')
        >>> particles = np.zeros(2, kernel.dtype("Particle"))
        >>> kernel.launch(1)(particles=particles)
        >>> particles["position"][1].tolist(), particles.itemsize
        ([0.0, 0.0, 7.0], 32)
        """
        if integer("count", count) < 0:
            raise ValueError(f"`count` cannot be {count}")
        return dtype_named(self._native, name, count)

    def launch(
        self, size: int | Sequence[int], *, device: Device | str | None = None, fast_math: bool = False
    ) -> Launch:
        """A launch of `size` invocations, x first, rounded up to whole workgroups. Call it with the bindings by name."""
        return Launch(self, _sides("size", size), device, bool(fast_math))

    def launch_over(
        self, shape: int | Sequence[int], *, device: Device | str | None = None, fast_math: bool = False
    ) -> Launch:
        """The same for an array's `shape`, whose last axis is x. Leave out an axis of channels."""
        return Launch(self, _sides("shape", shape)[::-1], device, bool(fast_math))

    def launch_indirect(
        self, workgroups: AnyArray, *, device: Device | str | None = None, fast_math: bool = False
    ) -> Launch:
        """A launch of as many workgroups along x, y and z as an array holds when its turn comes."""
        counts = as_array(workgroups)
        if dtype_of("workgroups", counts).name not in ("uint32", "int32") or math.prod(counts.shape) != 3:
            raise TypeError(
                f"`workgroups` is an array of three uint32, not {tuple(counts.shape)} of {counts.dtype}"
            )
        return Launch(self, counts, device, bool(fast_math))

    def __getstate__(self) -> tuple[Any, ...]:
        flags, modules, root, _, _ = self._imports
        return (self._sources, self.entry, *((flags, modules, root) if flags or modules else ()))

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        sources, entry, *imports = state
        self._parse(sources, entry, _Imports(*imports or ({}, {})))

    def __repr__(self) -> str:
        return f"<trilerp.Kernel {self.entry}({', '.join(self._bindings)})>"


def _sides(name: str, size: int | Sequence[int]) -> tuple[int, ...]:
    try:
        sides = tuple(map(operator.index, size if isinstance(size, Sequence) else [size]))
    except TypeError:
        raise TypeError(f"`{name}` is an integer, or up to three of them, not {size!r}") from None
    if not 1 <= len(sides) <= 3 or not all(0 <= side < 2**32 for side in sides):
        raise ValueError(f"`{name}` is one to three counts under 2**32, not {sides}")
    return sides
