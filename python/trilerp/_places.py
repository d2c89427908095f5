"""Where an array's elements lie in its memory, and NumPy's basic indexing of that."""

import math
import operator
from types import EllipsisType
from typing import NamedTuple, SupportsIndex, TypeAlias

_Part: TypeAlias = SupportsIndex | slice | EllipsisType | None
Index: TypeAlias = _Part | tuple[_Part, ...]


class Place(NamedTuple):
    """The strides and the offset are in bytes."""

    shape: tuple[int, ...]
    strides: tuple[int, ...]
    offset: int

    @classmethod
    def packed(cls, shape: tuple[int, ...], item: int) -> "Place":
        return cls(shape, tuple(item * math.prod(shape[axis + 1 :]) for axis in range(len(shape))), 0)

    def with_parts(self, shape: tuple[int, ...], item: int, offset: int = 0) -> "Place":
        """That of the packed array which starts at `offset` in each element."""
        return Place(
            self.shape + shape, self.strides + Place.packed(shape, item).strides, self.offset + offset
        )

    def indexed(self, index: Index) -> "Place":
        parts = list(index) if isinstance(index, tuple) else [index]
        rest = len(self.shape) - sum(part is not None and part is not ... for part in parts)
        ellipses = [at for at, part in enumerate(parts) if part is ...] or [len(parts)]
        if rest < 0 or len(ellipses) > 1:
            raise IndexError(f"an array of {len(self.shape)} axes cannot have the index {index!r}")
        parts[ellipses[0] : ellipses[0] + 1] = [slice(None)] * rest

        axes, offset = zip(self.shape, self.strides, strict=True), self.offset
        shape, strides = [], []
        for part in parts:
            side, stride = (1, 0) if part is None else next(axes)
            if part is None or isinstance(part, slice):
                picked = range(side)[part or slice(None)]
                shape.append(len(picked))
                strides.append(stride * picked.step if len(picked) > 1 else abs(stride))
                offset += stride * picked.start if picked else 0
            else:
                offset += stride * _position(part, side)
        return Place(tuple(shape), tuple(strides), offset)


def _position(part: object, side: int) -> int:
    if isinstance(part, bool) or not isinstance(part, SupportsIndex) or getattr(part, "shape", ()) != ():
        raise IndexError(
            f"an Array takes integers, slices, ... and None as indices, not {type(part).__name__}"
        )
    if not -side <= (position := operator.index(part)) < side:
        raise IndexError(f"the index {position} is outside an axis of {side}")
    return position % side
