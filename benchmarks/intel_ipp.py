"""Intel's IPP as a peer, from the package `ipp`, through ctypes."""

import ctypes
import functools
import importlib.metadata
from typing import Any

import cv2
import numpy as np

from calls import Call

#: Each type's suffix in the functions' names, and its `IppDataType`.
TYPES = {"uint8": ("8u", 1), "uint16": ("16u", 5), "float32": ("32f", 13), "float64": ("64f", 19)}
LINEAR = 2
BACKWARD = 1
REPLICATE = 1
#: OpenCV's number for that feature of a CPU.
AVX512_SKX = 256


class Pair(ctypes.Structure):
    _fields_ = (("x", ctypes.c_int), ("y", ctypes.c_int))


@functools.cache
def library() -> ctypes.CDLL | None:
    try:
        files = importlib.metadata.files("ipp") or []
    except importlib.metadata.PackageNotFoundError:
        return None

    def load(name: str) -> ctypes.CDLL:
        return ctypes.CDLL(str(next(file.locate() for file in files if file.name.startswith(f"{name}.so"))))

    # IPP's dispatcher looks for file names that the package lacks, so this opens its code for the CPU directly.
    load("libippcore").ippInit()
    return load("libippik0" if cv2.checkHardwareSupport(AVX512_SKX) else "libippil9")


def warp_affine(image: Any, matrix: Any, output: Any) -> Call | None:
    """A linear warp that repeats the edges. `matrix` is OpenCV's inverse map. Its setup is not timed."""
    if not (ipp := library()):
        return None

    def call(name: str, *arguments: Any) -> None:
        passed = [each.ctypes if isinstance(each, np.ndarray) else each for each in arguments]
        if (status := getattr(ipp, name)(*passed)) < 0:
            raise RuntimeError(f"{name} gave {status}")

    (suffix, kind), channels = TYPES[image.dtype.name], image[0, 0].size
    size, sizes = Pair(*image.shape[1::-1]), np.zeros(2, np.int32)
    call("ippiWarpAffineGetSize", size, size, kind, matrix, LINEAR, BACKWARD, REPLICATE, sizes, sizes[1:])
    plan = np.zeros(sizes[0], np.uint8)
    call("ippiWarpAffineLinearInit", size, size, kind, matrix, BACKWARD, channels, REPLICATE, None, 0, plan)
    call("ippiWarpGetBufferSize", plan, size, sizes)
    scratch, pitch = np.zeros(sizes[0], np.uint8), image.strides[0]

    def warp() -> Any:
        name = f"ippiWarpAffineLinear_{suffix}_C{channels}R"
        call(name, image, pitch, output, pitch, Pair(0, 0), size, plan, scratch)
        return output

    return warp
