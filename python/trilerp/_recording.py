"""The recording that a thread has open, and what it must know of the arrays that it keeps."""

import threading
from typing import Any

import numpy as np

from . import _native
from ._devices import Device


def _extent(array: Any) -> tuple[Any, ...]:
    """All that changes when the memory of an array of NumPy or PyTorch moves or shrinks."""
    if isinstance(array, np.ndarray):
        return array.__array_interface__["data"], array.nbytes  # With whether it is read-only.
    return array.data_ptr(), array.shape, array.untyped_storage().nbytes()


class Recording:
    def __init__(self, device: Device) -> None:
        self.device = device
        self.kernels: list[_native.Kernel] = []
        # Those of its arrays on a GPU.
        self.libraries: set[str] = set()
        self.written_tensors: dict[int, Any] = {}
        self._watched: dict[int, tuple[str, Any, tuple[Any, ...]]] = {}

    def keep(self, name: str, array: Any, library: str, is_on_gpu: bool, is_written: bool) -> None:
        if library not in ("numpy", "torch", "cupy"):
            raise ValueError(
                f"`{name}` cannot be recorded, since it is not of NumPy, PyTorch or CuPy: use a trilerp.Array"
            )
        if not is_on_gpu and not self.device._is_host:
            raise ValueError(
                f"`{name}` lies on the CPU, and a program for {self.device.name} copies nothing: use a trilerp.Array"
            )
        if is_on_gpu:
            self.libraries.add(library)
        if is_written and library == "torch":
            self.written_tensors[id(array)] = array
        # A view's address stays as it was when the array that owns its memory is resized.
        while library == "numpy" and isinstance(array.base, np.ndarray):
            array = array.base
        if library != "cupy":
            self._watched.setdefault(id(array), (name, array, _extent(array)))

    def include(self, replayed: "Recording") -> None:
        self.kernels += replayed.kernels
        self.libraries |= replayed.libraries
        self.written_tensors |= replayed.written_tensors
        self._watched |= replayed._watched

    def check_arrays(self) -> None:
        for name, array, extent in self._watched.values():
            if _extent(array) != extent:
                raise ValueError(
                    f"the array that was recorded as `{name}` has been resized, given other memory or made read-only: record again"
                )


class _Open(threading.local):
    recording: Recording | None = None


this_thread = _Open()
