"""Programs: many passes that are recorded once, and replayed in one call."""

import contextlib
import sys
import weakref
from collections.abc import Iterator
from typing import Any

from . import _native
from ._call import AnyArray, copy, current_stream, integer
from ._devices import Device, as_device, default_name
from ._recording import Recording, this_thread
from ._structs import dtype_named, is_structured
from ._uniforms import flatten


@contextlib.contextmanager
def record(device: Device | str | None = None) -> Iterator["Program"]:
    """Keeps the launches, primitives and copies that this thread starts in a `with` block, and runs none of them.

    >>> import numpy as np
    >>> from trilerp import Kernel
    >>> scale = Kernel('''
    ...     var<uniform> gain: f32; var<storage> src: f32; var<storage, read_write> dst: f32;
    ...     @compute @workgroup_size(1) fn scale() { dst = gain * src; }''').launch(1)
    >>> old, new = np.float32([1]), np.float32([0])
    >>> with record("cpu") as step:
    ...     scale(src=old, dst=new, gain=2)
    ...     step.copy(old, new)
    >>> step.run(times=10)
    >>> step.set(gain=0.5).run()
    >>> old.item(), step.passes
    (512.0, ['scale', 'copy'])
    """
    recording = Recording(as_device(default_name() if device is None else device))
    program = Program(recording)
    _native.Program.begin(recording.device._native)
    this_thread.recording = recording
    try:
        yield program
    finally:
        this_thread.recording = None
        kept = _native.Program.end()
    program._kept = kept


def _release(device: Device) -> None:
    if device._is_current():
        device._release_later()


def _kernel_that_takes(recording: Recording, name: str, value: Any) -> _native.Kernel | None:
    """Kernels may have different structs under one name."""
    if not is_structured(value):
        return None
    kernels = [kernel for kernel in recording.kernels if kernel.type_named(name)]
    suitable = [kernel for kernel in kernels if dtype_named(kernel, name, 0).base == value.dtype]
    return next(iter(suitable or kernels), None)


class Program:
    """What `record` gives. It keeps its arrays alive, and reads and writes them in place at each replay."""

    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        self._kept: _native.Program | None = None
        weakref.finalize(self, _release, recording.device).atexit = False

    @property
    def _native(self) -> _native.Program:
        if self._kept is None:
            raise RuntimeError("a program can be used once its `with` block has ended, with no exception")
        return self._kept

    @property
    def device(self) -> Device:
        """Where it runs."""
        return self._recording.device

    @property
    def passes(self) -> list[str]:
        """The name of each pass: its entry point's, or `copy`. A primitive has several, and so may a strided array."""
        return self._native.passes()

    def copy(self, dst: AnyArray, src: AnyArray) -> None:
        """Records a copy between arrays of one shape and type. NumPy's own assignment would run at once."""
        if this_thread.recording is not self._recording:
            raise RuntimeError("a copy joins a program inside its `with` block")
        copy(dst, src)

    def set(self, /, **values: Any) -> "Program":
        """Changes uniforms and overrides in each pass that uses them. A dict may hold only some of a struct's fields."""
        return self._set(None, values)

    def set_in(self, index: int, /, **values: Any) -> "Program":
        """The same, in one of the `passes`."""
        count = len(self.passes)
        if not -count <= integer("index", index) < count:
            raise IndexError(f"there is no pass {index}: the program has {count}")
        return self._set(index % count, values)

    def _set(self, index: int | None, values: dict[str, Any]) -> "Program":
        for name, value in values.items():
            for path, numbers in flatten(_kernel_that_takes(self._recording, name, value), name, value):
                self._native.set(index, path, numbers)
        return self

    def run(self, times: int = 1) -> None:
        """Replays the passes, so many times. On the CPU they have ended on return, and on CUDA they are a graph."""
        if not 0 <= integer("times", times) < 2**63:
            raise ValueError(f"`times` cannot be {times}")
        native, device = self._native, self.device
        streams = self._prepare()
        if len(streams) == 1:
            return native.run(device._native.on_stream(streams[0], None), False, times)
        for stream in streams:
            device._native.order_streams(stream, device._native.cuda_stream())
        native.run(device._native, device._is_host, times)
        for stream in streams:
            device._native.order_streams(device._native.cuda_stream(), stream)

    def time(self) -> list[float]:
        """Runs the passes once, waits, and gives the seconds of each, by the device's clock."""
        native, device = self._native, self.device._native
        for stream in self._prepare():
            device.order_streams(stream, device.cuda_stream())
        return native.time(device)

    def _prepare(self) -> list[int]:
        """Checks that a replay is safe, and gives the current streams of its arrays' libraries."""
        recording = self._recording
        if not self.device._is_current():
            raise RuntimeError("the program was recorded before this process was forked: record it again")
        recording.check_arrays()
        if this_thread.recording is not None:
            this_thread.recording.include(recording)
        for tensor in recording.written_tensors.values():
            sys.modules["torch"].autograd.graph.increment_version(tensor)
        return [current_stream(library, self.device) for library in recording.libraries]

    def __repr__(self) -> str:
        passes = "that is not complete" if self._kept is None else f"of {len(self.passes)} passes"
        return f"<trilerp.Program {passes}, on {self.device.name}>"
