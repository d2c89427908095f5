"""WGSL compute kernels on any array, and a fast drop-in for SciPy's resampling."""

from . import _native, ndimage, primitives
from ._arrays import Array
from ._batches import resample
from ._derivatives import Derivative
from ._devices import Device, DeviceInfo, devices
from ._gradient_check import check_gradients
from ._grids import Grid
from ._kernels import Kernel, Launch, Sampler, Texture
from ._native import KernelFault

__version__ = _native.VERSION
__all__ = [
    "Array",
    "Derivative",
    "Device",
    "DeviceInfo",
    "Grid",
    "Kernel",
    "KernelFault",
    "Launch",
    "Sampler",
    "Texture",
    "check_gradients",
    "devices",
    "ndimage",
    "primitives",
    "resample",
]
