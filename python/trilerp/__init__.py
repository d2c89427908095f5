"""WGSL compute kernels on any array, and a fast drop-in for SciPy's resampling."""

from . import _native, ndimage, primitives
from ._arrays import Array
from ._batches import resample
from ._derivatives import Derivative
from ._devices import Device, DeviceInfo, devices
from ._gradient_check import check_gradients
from ._grids import Grid
from ._kernels import Binding, Kernel
from ._launches import Launch
from ._native import KernelFault
from ._programs import Program, record
from ._textures import DeviceTexture, Sampler, Table, Texture
from ._uniforms import matrix
from ._volumes import Volume
from ._warp import warp

__version__ = _native.VERSION
__all__ = [
    "Array",
    "Binding",
    "Derivative",
    "Device",
    "DeviceInfo",
    "DeviceTexture",
    "Grid",
    "Kernel",
    "KernelFault",
    "Launch",
    "Program",
    "Sampler",
    "Table",
    "Texture",
    "Volume",
    "check_gradients",
    "devices",
    "matrix",
    "ndimage",
    "primitives",
    "record",
    "resample",
    "warp",
]
