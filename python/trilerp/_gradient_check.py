"""Holds a kernel's derivatives against finite differences."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._call import is_array, library_of
from ._derivatives import binding_of, has_derivative, has_no_fields, leaves_in, map_leaves
from ._launches import VALUES, Launch

# As shares of an input's size. Rounding spoils a small step, and kinks and curvature a large one.
_STEPS = 2.0 ** -np.arange(3, 21, 2)


def _on_host(path: str, value: Any) -> Any:
    if library_of(value) == "torch":
        return value.detach().cpu().numpy()
    if library_of(value) == "cupy":
        return value.get()
    return (
        np.asarray(value)
        if is_array(value) or isinstance(value, int | float | list | tuple | np.generic)
        else value
    )


def _share(error: float, size: float) -> float:
    return float(error / size) if size else float(error and np.inf)


class _Subject:
    def __init__(self, launch: Launch, bindings: Mapping[str, Any]) -> None:
        launch._sorted(dict.fromkeys(bindings.keys() - launch._kernel._bindings.keys()))
        self.launch = launch
        self.bindings = {
            name: map_leaves(name, value, _on_host, has_no_fields) for name, value in bindings.items()
        }
        self.leaves = leaves_in(self.bindings)
        kinds = launch._kernel._bindings
        self.written = [name for name in bindings if kinds[name].written]
        self.floats = [
            path
            for path, value in self.leaves.items()
            if isinstance(value, np.ndarray)
            and has_derivative(launch, path)
            and (value.dtype.kind == "f" or kinds[binding_of(path)].kind in VALUES)
        ]
        self.outputs = [name for name in self.written if name in self.floats]

    def run(self, path: str, value: NDArray[Any]) -> NDArray[np.float64]:
        """All the outputs, with one input replaced."""
        leaves = {**self.leaves, path: value}
        leaves.update((name, np.array(leaves[name])) for name in self.written)
        self.launch(
            **{
                name: map_leaves(name, given, lambda at, _: leaves[at], has_no_fields)
                for name, given in self.bindings.items()
            }
        )
        return self.joined(leaves)

    def joined(self, arrays: Mapping[str, Any]) -> NDArray[np.float64]:
        return np.concatenate([np.ravel(arrays[name]) for name in self.outputs], dtype=np.float64)

    def error(self, path: str, random: np.random.Generator) -> float:
        value = self.leaves[path]
        value = value if value.dtype.kind == "f" else value.astype(np.float64)
        direction = np.asarray(random.uniform(-1, 1, value.shape))
        seeds = {name: random.uniform(-1, 1, self.leaves[name].shape) for name in self.outputs}
        tangent = self.joined(self.launch.tangents({path: direction}, of=self.outputs)(**self.bindings))
        gradient = self.launch.gradients(seeds, of=[path])(**self.bindings)[path]

        # Each element counts alone here, so errors cannot cancel.
        errors = []
        for step in _STEPS * (np.abs(value).mean(dtype=np.float64) or 1.0):
            after, before = (
                self.run(path, np.asarray(value + each * direction, value.dtype)) for each in (step, -step)
            )
            slopes = (after - before) / (2 * step)
            errors.append(
                _share(np.abs(slopes - tangent).sum(), max(np.abs(slopes).sum(), np.abs(tangent).sum()))
            )
            # A step too small to change anything would agree with a tangent that is wrongly zero.
            if not slopes.any() and len(errors) > 1:
                errors.pop()
                break
        forward, backward = self.joined(seeds) * tangent, np.ravel(gradient * direction)
        between_modes = _share(
            abs(forward.sum() - backward.sum()), float(np.linalg.norm(forward) + np.linalg.norm(backward))
        )
        return float(np.max([np.fmin.reduce(errors), between_modes]))


def check_gradients(
    launch: Launch,
    bindings: Mapping[str, Any],
    of: Sequence[str] | None = None,
    *,
    tolerance: float = 0.01,
    seed: int = 0,
) -> dict[str, float]:
    """Compares both modes with central differences of the launch, along a random direction for each input.

    It gives each input's error as a share of its derivative, and raises `AssertionError` if one passes `tolerance`.
    The inputs are those that `of` names, or else all that hold floats. It changes none of the bindings.

    >>> import numpy as np, trilerp
    >>> sine = trilerp.Kernel('''
    ...     var<storage, read_write> data: array<f32>;
    ...     @compute @workgroup_size(2) fn main(@builtin(global_invocation_id) id: vec3u) { data[id.x] = sin(data[id.x]); }''')
    >>> check_gradients(sine.launch(2), {"data": np.float32([3, 4])})["data"] < 1e-3
    True
    """
    subject = _Subject(launch, bindings)
    if not subject.outputs:
        raise ValueError("the kernel writes no array of floats, so there is nothing to take differences of")
    if isinstance(of, str):
        raise TypeError("`of` is a list of names")
    paths = subject.floats if of is None else []
    for name in of or ():
        launch._kernel._native.derivative_layout(name)
        parts = [path for path in subject.floats if path == name or path.startswith((f"{name}.", f"{name}["))]
        if not parts:
            raise ValueError(
                f"`{name}` was not given as floats of its own, so it cannot be moved by a small step"
            )
        paths += parts
    random = np.random.default_rng(seed)
    errors = {path: subject.error(path, random) for path in paths}
    if wrong := [f"`{path}` by {error:.2g}" for path, error in errors.items() if not error <= tolerance]:
        raise AssertionError(
            f"derivatives differ from finite differences by more than {tolerance} of their size: {', '.join(wrong)}. "
            "A step, a kink or a NaN at these inputs can cause that, and so can `stopGradient` and `withGradient`"
        )
    return errors
