"""A kernel as a pure function of a framework's arrays. PyTorch and JAX share this."""

import copy
import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from ._call import AnyArray, is_array
from ._derivatives import Options, binding_of, fill, leaves_in, map_leaves
from ._frameworks import leaves_of
from ._launches import VALUES, Launch

# A shape, or a shape and a type.
OutputSpec: TypeAlias = int | Sequence[int] | tuple[Sequence[int], Any]


def check_outputs(
    launch: Launch, outputs: Mapping[str, OutputSpec]
) -> dict[str, tuple[tuple[int, ...], Any]]:
    if not isinstance(outputs, Mapping) or not outputs:
        raise TypeError("`outputs` is a dict with the shape of each binding to return")
    checked = {}
    for name, spec in outputs.items():
        launch._kernel._native.check_name(name)
        if not launch._kernel._bindings[name].written:
            raise ValueError(f"`{name}` is in `outputs`, but the kernel never writes it")
        given: Any = spec
        has_type = isinstance(given, tuple) and len(given) == 2 and isinstance(given[0], Sequence)
        shape, dtype = given if has_type else (given, np.float32)
        try:
            checked[name] = (
                tuple(map(operator.index, shape if isinstance(shape, Sequence) else [shape])),
                dtype,
            )
        except TypeError:
            raise TypeError(
                f"`{name}` in `outputs` takes a shape, or a shape and a type, not {spec!r}"
            ) from None
    return checked


@dataclass(frozen=True, eq=False)
class Pure:
    """One call, with the framework's arrays taken out of its bindings. Each has a path."""

    launch: Launch
    template: Mapping[str, Any]
    is_leaf: Callable[[Any], bool]
    paths: Sequence[str]
    # The positions among `paths` of all that is written, and of what is returned.
    written: Sequence[int]
    returned: Sequence[int]

    @classmethod
    def split(
        cls,
        launch: Launch,
        bindings: Mapping[str, Any],
        outputs: Mapping[str, tuple[tuple[int, ...], Any]],
        is_own: Callable[[Any], bool],
        zeros: Callable[[tuple[int, ...], Any, Sequence[AnyArray]], AnyArray],
    ) -> tuple["Pure", list[AnyArray]]:
        """An output that is not bound starts as `zeros`."""

        def is_leaf(parts: Sequence[Any]) -> bool:
            return not any(
                part is None or is_own(part) or isinstance(part, Mapping) for part in leaves_of(parts)
            )

        kinds = launch._kernel._bindings
        launch._sorted(dict.fromkeys(bindings.keys() - kinds.keys()))
        leaves = leaves_in(bindings, is_leaf)
        arrays = {path: value for path, value in leaves.items() if is_own(value)}
        for name in bindings:
            if (
                kinds[name].written
                and name not in arrays
                or kinds[name].kind not in VALUES
                and is_array(leaves.get(name))
                and name not in arrays
            ):
                raise TypeError(
                    f"`{name}` takes an array of the framework here, not {type(leaves.get(name)).__name__}"
                )
        for name, (shape, dtype) in outputs.items():
            if name not in arrays:
                arrays[name] = zeros(shape, dtype, list(arrays.values()))
            elif tuple(arrays[name].shape) != shape:
                raise ValueError(
                    f"`{name}` has the shape {shape} in `outputs`, but was given one of {tuple(arrays[name].shape)}"
                )

        def kept(path: str, part: Any) -> Any:
            """A uniform's value is copied, since its owner may change it before the launch or its gradient runs."""
            if path in arrays:
                return None
            return copy.deepcopy(part) if kinds[binding_of(path)].kind in VALUES else part

        template = {
            name: map_leaves(name, value, kept, is_leaf)
            for name, value in {**dict.fromkeys(outputs), **bindings}.items()
        }
        paths = list(arrays)
        written = [position for position, path in enumerate(paths) if kinds[binding_of(path)].written]
        return cls(launch, template, is_leaf, paths, written, [paths.index(name) for name in outputs]), list(
            arrays.values()
        )

    def bindings(self, arrays: Sequence[AnyArray]) -> dict[str, Any]:
        by_path = dict(zip(self.paths, arrays, strict=True))
        return {
            name: map_leaves(name, value, by_path.get, self.is_leaf) for name, value in self.template.items()
        }

    def is_uniform(self, position: int) -> bool:
        return self.launch._kernel._bindings[binding_of(self.paths[position])].kind == "uniform"

    def real_of(self, position: int) -> str:
        """The type of an array's derivative. It refuses one that has none."""
        return self.launch._kernel._native.derivative_layout(self.paths[position])[0]

    def fill(
        self,
        arrays: Sequence[AnyArray],
        given: Mapping[int, AnyArray],
        wanted: Mapping[int, AnyArray],
        options: Options,
        stream: int | None = None,
    ) -> None:
        def by_path(derivatives: Mapping[int, AnyArray]) -> dict[str, AnyArray]:
            return {self.paths[position]: array for position, array in derivatives.items()}

        fill(self.launch, self.bindings(arrays), by_path(given), by_path(wanted), options, stream)
