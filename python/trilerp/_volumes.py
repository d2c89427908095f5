"""Arrays with a place in the world: nibabel's images, SimpleITK's, and `Volume`. The world is RAS, in millimetres."""

import os
import sys
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._call import AnyArray, as_array, is_array, on_host

Matrix: TypeAlias = NDArray[np.float64]

_NIFTI_MILLIMETRES = {"meter": 1e3, "micron": 1e-3}
# The part of a NIfTI's matrix that places a picture.
_IN_PLANE = np.ix_([0, 1, 3], [0, 1, 3])


class Volume(NamedTuple):
    """An array of any library with its voxel-to-world matrix, whose columns follow the array's first axes.

    As in nibabel, the world is RAS, in millimetres, and any further axes hold channels or time.
    """

    array: AnyArray
    world: ArrayLike


class Placed(NamedTuple):
    """An image of any kind."""

    array: AnyArray
    # Its axes in space, x first, and the matrix that takes their indices to the world.
    axes: list[int]
    world: Matrix
    # Makes an image of the same kind from such an array and matrix.
    remake: Callable[[AnyArray, Matrix], Any]


class Step(NamedTuple):
    """An affine map, or the placement of a field, whose last axis holds each vector, and whose x comes before that."""

    matrix: Matrix
    vectors: AnyArray = None
    # What owns the memory of a view of SimpleITK's.
    owner: object = None


def library_class(value: object, module: str, name: str) -> bool:
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def homogeneous(name: str, given: Any, axes: int | None = None) -> Matrix:
    """A square matrix from one that may lack its last row."""
    matrix = np.array(on_host(name, given), np.float64)
    count = matrix.shape[1] - 1 if matrix.ndim == 2 else 0
    if count not in ((1, 2, 3) if axes is None else (axes,)) or len(matrix) not in (count, count + 1):
        side = "k" if axes is None else axes
        raise ValueError(
            f"`{name}` has the shape {matrix.shape}, not [{side}, {side} + 1] or [{side} + 1, {side} + 1]"
        )
    if not np.isfinite(matrix).all():
        raise ValueError(f"`{name}` holds a number that is not finite")
    return np.vstack([matrix, np.eye(count + 1)[len(matrix) :]])


def is_affine(matrix: Matrix) -> bool:
    return bool((matrix[-1] == np.eye(len(matrix))[-1]).all())


def affine(name: str, given: Any, axes: int | None = None) -> Matrix:
    matrix = homogeneous(name, given, axes)
    if not is_affine(matrix):
        raise ValueError(f"`{name}` is not affine: its last row is {matrix[-1].tolist()}")
    return matrix


def inverse(name: str, matrix: Matrix) -> Matrix:
    try:
        inverted = np.linalg.inv(matrix).astype(np.float64)
    except np.linalg.LinAlgError:
        raise ValueError(f"{name} has no inverse") from None
    if is_affine(matrix):
        inverted[-1] = matrix[-1]
    return inverted


def _lps(axes: int) -> Matrix:
    """From ITK's world to RAS, and back."""
    return np.diag([-1.0, -1.0, 1.0][:axes] + [1.0])


def grid_of(name: str, image: Any) -> tuple[tuple[int, ...], Matrix] | None:
    """The size of an image's grid, x first, and its matrix. No voxel is read. `None` for anything else."""
    if library_class(image, "nibabel.spatialimages", "SpatialImage"):
        if image.affine is None:
            raise ValueError(f"`{name}` has no affine")
        world = np.diag([_millimetres(image)] * 3 + [1]) @ image.affine
        if len(image.shape) == 2 and not world[2, :2].any():
            return image.shape, world[_IN_PLANE]
        return (*image.shape, 1, 1)[:3], world
    if library_class(image, "SimpleITK", "Image"):
        axes = image.GetDimension()
        if axes > 3:
            raise NotImplementedError(f"`{name}` has {axes} dimensions: warp each of its volumes")
        steps = np.reshape(image.GetDirection(), (axes, axes)) * image.GetSpacing()
        return image.GetSize(), _lps(axes) @ homogeneous(name, np.column_stack([steps, image.GetOrigin()]))
    if isinstance(image, Volume):
        world, shape = affine(f"{name}.world", image.world), np.shape(image.array)
        if len(shape) < len(world) - 1:
            raise ValueError(f"`{name}` has the shape {shape}, but a world of {len(world) - 1} axes")
        return tuple(shape[: len(world) - 1])[::-1], x_first(world)
    return None


def x_first(world: Matrix) -> Matrix:
    """Reverses the axes that it takes."""
    return np.column_stack([world[:, -2::-1], world[:, -1]])


def _millimetres(image: Any) -> float:
    units = getattr(image.header, "get_xyzt_units", lambda: ["mm"])()
    return _NIFTI_MILLIMETRES.get(units[0], 1.0)


def placed(name: str, image: Any, reference: Any = None) -> Placed | None:
    """What it remakes lies in the world of `reference`, if there is one."""
    if (grid := grid_of(name, image)) is None:
        return None
    size, world = grid
    leading = list(range(len(size)))[::-1]
    if isinstance(image, Volume):
        return Placed(as_array(image.array), leading, world, lambda array, new: Volume(array, x_first(new)))
    if library_class(image, "SimpleITK", "Image"):
        return Placed(
            sys.modules["SimpleITK"].GetArrayViewFromImage(image), leading, world, _simple_itk_image
        )
    # nibabel's x is the fastest in memory.
    array = np.asanyarray(image.dataobj).reshape((*size, *image.shape[3:])).T
    axes = [array.ndim - 1 - axis for axis in range(len(size))]
    named = reference if hasattr(reference, "set_qform") else image
    return Placed(array, axes, world, lambda data, new: _nibabel_image(image, named, data.T, new))


def _simple_itk_image(array: NDArray[Any], world: Matrix) -> Any:
    axes = len(world) - 1
    matrix = (_lps(axes) @ world)[:axes]
    sides = np.linalg.norm(matrix[:, :axes], axis=0)
    image = sys.modules["SimpleITK"].GetImageFromArray(array, isVector=array.ndim > axes)
    image.SetSpacing(sides.tolist())
    image.SetOrigin(matrix[:, axes].tolist())
    image.SetDirection((matrix[:, :axes] / sides).ravel().tolist())
    return image


def _nibabel_image(like: Any, named: Any, data: NDArray[Any], world: Matrix) -> Any:
    """`named` has the codes that say which world it is."""
    matrix = np.diag([1 / _millimetres(like)] * (len(world) - 1) + [1]) @ world
    if len(world) == 3:
        in_plane, matrix = matrix, np.array(like.affine, np.float64)
        matrix[_IN_PLANE] = in_plane
    elif len(like.shape) < 3 and data.shape[2] == 1:
        data = data[:, :, 0]
    image = type(like)(data, matrix, like.header)
    image.set_data_dtype(data.dtype)
    if hasattr(image, "set_qform"):
        image.set_sform(matrix, int(named.header["sform_code"]) or None)
        directions = matrix[:3, :3] / np.linalg.norm(matrix[:3, :3], axis=0)
        if np.allclose(directions.T @ directions, np.eye(3), atol=1e-4):
            image.set_qform(matrix, int(named.header["qform_code"]), update_affine=False)
    return image


def steps_of(transform: Any) -> Iterator[Step]:
    if isinstance(transform, str | os.PathLike):
        yield from _steps_in_file(transform)
    elif library_class(transform, "SimpleITK", "Transform"):
        yield from _simple_itk_steps(transform.Downcast())
    elif library_class(transform, "SimpleITK", "Image") or isinstance(transform, Volume):
        field = placed("transforms", transform)
        assert field is not None
        axes = len(field.axes)
        if tuple(field.array.shape[axes:]) != (axes,):
            raise ValueError(
                f"a field of {axes} axes ends in one of {axes} components, not {tuple(field.array.shape)}"
            )
        to_ras = np.eye(axes + 1) if isinstance(transform, Volume) else _lps(axes)
        yield from _field_steps(field.world, field.array, to_ras, transform)
    elif is_array(transform) or isinstance(transform, list | tuple):
        yield Step(affine("transforms", transform))
    else:
        raise TypeError(
            f"a transform is a file's path, a matrix, a field as a Volume, or one of SimpleITK's, not {type(transform).__name__}"
        )


def _field_steps(placement: Matrix, vectors: AnyArray, to_ras: Matrix, owner: object = None) -> list[Step]:
    return [Step(to_ras), Step(to_ras @ placement, vectors, owner), Step(to_ras)]


def _steps_in_file(path: str | os.PathLike[str]) -> list[Step]:
    rows, field = _native.read_transform(path)
    if field is None:
        return [Step(affine("transforms", rows))]
    data, part, shape, strides, signs = field
    vectors = np.ndarray(shape, part, data, strides=[stride * np.dtype(part).itemsize for stride in strides])
    return _field_steps(affine("transforms", rows), vectors, np.diag([*signs, 1]))


def _simple_itk_steps(transform: Any) -> Iterator[Step]:
    axes, name = transform.GetDimension(), transform.GetName()
    if transform.IsLinear():
        *ends, origin = (
            np.array(transform.TransformPoint(point)) for point in np.eye(axes + 1, axes).tolist()
        )
        yield Step(
            _lps(axes)
            @ affine("transforms", np.column_stack([*(end - origin for end in ends), origin]))
            @ _lps(axes)
        )
    elif name == "CompositeTransform":
        for number in reversed(range(transform.GetNumberOfTransforms())):
            yield from steps_of(transform.GetNthTransform(number))
    elif name == "DisplacementFieldTransform":
        yield from steps_of(transform.GetDisplacementField())
    else:
        raise NotImplementedError(
            f"trilerp has no {name}: give what SimpleITK's TransformToDisplacementField makes of it"
        )
