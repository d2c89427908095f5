"""Tells type checkers that a result is of its input's kind."""

from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar, cast, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray


class _Shared(Protocol):
    def __dlpack__(self) -> object: ...


_Rest = ParamSpec("_Rest")
_Image = TypeVar("_Image")
# An array of PyTorch, CuPy, JAX or trilerp, whose type does not say what it holds.
OtherArray = TypeVar("OtherArray", bound=_Shared)


class _Resampler(Protocol[_Rest]):
    @overload
    def __call__(  # type: ignore[overload-overlap, unused-ignore]
        self, input: np.ndarray[Any, Any], *args: _Rest.args, **kwargs: _Rest.kwargs
    ) -> NDArray[Any]: ...
    @overload
    def __call__(  # type: ignore[overload-overlap, unused-ignore]
        self, input: OtherArray, *args: _Rest.args, **kwargs: _Rest.kwargs
    ) -> OtherArray: ...
    @overload
    def __call__(self, input: ArrayLike, *args: _Rest.args, **kwargs: _Rest.kwargs) -> NDArray[Any]: ...


class _Warper(Protocol[_Rest]):
    @overload
    def __call__(  # type: ignore[overload-overlap, unused-ignore]
        self, input: np.ndarray[Any, Any] | list[Any], *args: _Rest.args, **kwargs: _Rest.kwargs
    ) -> NDArray[Any]: ...
    @overload
    def __call__(self, input: _Image, *args: _Rest.args, **kwargs: _Rest.kwargs) -> _Image: ...


def keeps_any_kind(function: Callable[Concatenate[Any, _Rest], Any]) -> _Warper[_Rest]:
    """As `keeps_kind`, for one that takes images too."""
    return cast("_Warper[_Rest]", function)


def keeps_kind(function: Callable[Concatenate[Any, _Rest], Any]) -> _Resampler[_Rest]:
    """For a function whose first parameter is `input`. It changes nothing at run time."""
    return cast("_Resampler[_Rest]", function)
