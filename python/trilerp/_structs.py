"""WGSL's types as NumPy's, with the same bytes."""

from typing import Any

import numpy as np

from . import _native

_SCALARS = {"f16": "f2", "f32": "f4", "f64": "f8", "i32": "i4", "i64": "i8", "u32": "u4", "u64": "u8"}


def is_structured(array: Any) -> bool:
    return getattr(getattr(array, "dtype", None), "names", None) is not None


def dtype_named(kernel: _native.Kernel, name: str, count: int) -> np.dtype[Any]:
    """For an array, that of an element. A runtime-sized array that ends a struct gets `count` elements."""
    found = kernel.type_named(name)
    if found is None:
        raise ValueError(f"the kernel has no struct, buffer or uniform `{name}`")
    elements = found.elements()
    return _padded(elements[0], elements[2]) if elements and found.is_array() else _dtype(found, count)


def _dtype(kind: _native.Type, count: int = 0) -> np.dtype[Any]:
    if elements := kind.elements():
        element, length, stride = elements
        part = _padded(element, stride)
        return np.dtype((part.base, (count if length is None else length, *part.shape)))
    if members := kind.members():
        names, offsets, kinds = zip(*members, strict=True)
        formats = [_dtype(member, count) for member in kinds]
        size = max(kind.size(), offsets[-1] + formats[-1].itemsize)
        return np.dtype({"names": names, "formats": formats, "offsets": offsets, "itemsize": size})
    if (scalar := kind.scalar()) not in _SCALARS:
        raise TypeError(f"{kind} has no layout in memory, so no buffer can hold it")
    return np.dtype(_SCALARS[scalar])


def _padded(element: _native.Type, stride: int) -> np.dtype[Any]:
    """NumPy has no gaps between elements, so a `vec3` gets a fourth number."""
    dtype = _dtype(element)
    return dtype if dtype.itemsize == stride else np.dtype((dtype.base, (stride // dtype.base.itemsize,)))


def check_layout(kernel: _native.Kernel, name: str, given: np.dtype[Any]) -> None:
    last = given[-1].shape if given.names else ()
    expected = dtype_named(kernel, name, last[0] if last else 0).base
    if given != expected:
        raise TypeError(
            f"`{name}` holds {kernel.type_named(name)}, which kernel.dtype({name!r}) lays out as {expected}, "
            f"but was given {given}: make an array of that type, and copy each field by its name"
        )


def numbers_in(kernel: _native.Kernel, name: str, value: Any) -> list[float]:
    """Those of a structured uniform, in order and with no padding."""

    def numbers(part: Any, kind: _native.Type) -> list[float]:
        if elements := kind.elements():
            return [number for item in part[: elements[1]] for number in numbers(item, elements[0])]
        members = kind.members()
        return [n for field, _, member in members for n in numbers(part[field], member)] or [part.item()]

    check_layout(kernel, name, value.dtype)
    kind = kernel.type_named(name)
    assert kind is not None
    if (size := value.size * value.dtype.itemsize) != kind.size():
        raise ValueError(f"`{name}` is {kind}, which has {kind.size()} bytes, not {size}")
    return numbers(value if kind.is_array() else np.ravel(value)[0], kind)
