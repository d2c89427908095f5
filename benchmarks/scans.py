"""An oblique scan and its labels, through an affine map and a displacement field, beside SimpleITK at equal threads."""

import os
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import SimpleITK as sitk

import calls
import trilerp
from calls import Group, Random, Row

#: Each with its type, SimpleITK's interpolator and trilerp's arguments.
KINDS: dict[str, tuple[str, int, dict[str, Any]]] = {
    "f32 linear": ("f4", sitk.sitkLinear, {}),
    "i16 linear": ("i2", sitk.sitkLinear, {}),
    "f32 cubic": ("f4", sitk.sitkBSpline, {"sampler": "cubic,mirror101", "fill": 0}),
    "u8 labels": ("u1", sitk.sitkNearestNeighbor, {"labels": True}),
    "u8 smooth labels": ("u1", sitk.sitkLabelLinear, {"labels": "smooth"}),
}
FIXED_TURN = 0.05


def oblique(array: Any, turn: float) -> sitk.Image:
    """It spans 200 mm about the origin."""
    image = sitk.GetImageFromArray(array, isVector=array.ndim == 4)
    image.SetSpacing([200 / side for side in image.GetSize()])
    image.SetDirection(sitk.Euler3DTransform((0, 0, 0), turn, -0.7 * turn, 1.3 * turn).GetMatrix())
    image.SetOrigin(
        [-at for at in image.TransformContinuousIndexToPhysicalPoint([side / 2 for side in image.GetSize()])]
    )
    return image


def waves(shape: tuple[int, ...]) -> Any:
    z, y, x = np.meshgrid(*(np.linspace(0, 7, side) for side in shape), indexing="ij", sparse=True)
    return np.sin(x + y) * np.cos(z - y)


class Voxels:
    """Gives an image's array only to the check of its values."""

    def __init__(self, resample: calls.Call) -> None:
        self._image = resample()

    def get(self) -> Any:
        return sitk.GetArrayFromImage(self._image)


def rows(field_turn: float, random: Random | None) -> Iterator[Row]:
    shapes = (
        [(64, 64, 64), (160, 192, 176)] if random is None else [tuple(random.integers(40, 200, 3).tolist())]
    )
    affine = sitk.AffineTransform((1.05, 0.04, 0, -0.03, 0.97, 0.06, 0.02, -0.05, 1.02), (3, -2, 4))
    for shape in shapes:
        fixed = oblique(np.zeros(shape, "u1"), FIXED_TURN)
        vectors = np.stack([4 * waves(shape), -3 * waves(shape)[::-1], 2 * waves(shape)[:, ::-1]], -1)
        field = sitk.DisplacementFieldTransform(oblique(vectors, field_turn))
        both = sitk.CompositeTransform([affine, field])
        for name, (dtype, theirs, options) in KINDS.items():
            moving = oblique(((waves(shape) + 1) * (5 if "labels" in name else 100)).astype(dtype), 0.2)
            ours = partial(trilerp.warp, moving, like=fixed, transforms=[field, affine], **options)
            peer = partial(sitk.Resample, moving, fixed, both, theirs)
            # ITK truncates to an integer, where trilerp rounds.
            tolerance = 1 if dtype == "i2" else 1e-3
            yield Row(
                f"{name}, {' x '.join(map(str, shape))}",
                partial(Voxels, ours),
                {"SimpleITK": partial(Voxels, peer)},
                tolerance,
            )


def run(name_filter: str, seed: int | None) -> bool:
    threads = int(os.environ.get("TRILERP_THREADS") or os.cpu_count() or 1)
    sitk.ProcessObject.SetGlobalDefaultNumberOfThreads(threads)
    fields = {"A field on the output's grid": FIXED_TURN, "A field on another grid": -0.1}
    groups = [Group(name, "SimpleITK", partial(rows, turn), least=5, mean=5) for name, turn in fields.items()]
    return calls.run(groups, name_filter, seed, lambda: None)
