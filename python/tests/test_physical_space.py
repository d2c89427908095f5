"""Scans, their grids and their registrations, against SimpleITK, from the command line and from Python."""

import struct
from pathlib import Path

import nibabel
import numpy as np
import pytest
import SimpleITK as sitk
from numpy.testing import assert_allclose, assert_array_equal

import trilerp


def placed(array, sides, origin, turn, is_vector=False):
    image = sitk.GetImageFromArray(array, isVector=is_vector)
    axes = image.GetDimension()
    image.SetSpacing(sides[:axes])
    image.SetOrigin(origin[:axes])
    rotation = (
        sitk.Euler3DTransform((0, 0, 0), *turn) if axes == 3 else sitk.Euler2DTransform((0, 0), turn[2])
    )
    image.SetDirection(rotation.GetMatrix())
    return image


def scan(axes=3, dtype="f4"):
    shape = (11, 14, 17)[-axes:]
    return placed(
        np.random.default_rng(0).uniform(1, 6, shape).astype(dtype),
        (1.1, 0.9, 2.0),
        (-8, -5, -9),
        (0.2, -0.1, 0.3),
    )


def reference(axes=3):
    return placed(np.zeros((13, 12, 15)[-axes:], "u1"), (1.3, 1.4, 1.7), (-7, -9, -11), (-0.1, 0.15, 0.05))


def field(axes=3):
    vectors = np.random.default_rng(1).normal(0, 1.5, (*(5, 6, 7)[-axes:], axes))
    return placed(vectors, (2.5, 2.7, 3.6), (-6, -7, -8), (0.05, 0.1, -0.1), is_vector=True)


def affine(axes=3):
    matrix = np.eye(axes) + np.random.default_rng(2).normal(0, 0.08, (axes, axes))
    return sitk.AffineTransform(matrix.ravel(), (1.2, -0.7, 0.9)[:axes], (2, 3, -1)[:axes])


def assert_alike(actual, expected, tolerance=2e-4):
    assert (actual.GetSize(), actual.GetPixelID()) == (expected.GetSize(), expected.GetPixelID())
    for name in "GetSpacing", "GetOrigin", "GetDirection":
        assert_allclose(getattr(actual, name)(), getattr(expected, name)(), atol=1e-5)
    assert_allclose(sitk.GetArrayFromImage(actual), sitk.GetArrayFromImage(expected), 0, tolerance)


@pytest.mark.parametrize("axes", [2, 3])
@pytest.mark.parametrize("extension", ["nii.gz", "nrrd", "mha"])
@pytest.mark.parametrize(
    ("dtype", "theirs", "flags", "options"),
    [
        ("f4", sitk.sitkLinear, [], {}),
        (
            "f4",
            sitk.sitkBSpline,
            ["--sampler", "cubic,mirror101", "--fill", 0],
            {"sampler": "cubic,mirror101", "fill": 0},
        ),
        ("u1", sitk.sitkNearestNeighbor, ["--labels"], {"labels": True}),
        ("i4", sitk.sitkLabelLinear, ["--smooth-labels"], {"labels": "smooth"}),
    ],
)
def test_a_registration_is_applied_as_simple_itk_does(
    command, axes, extension, dtype, theirs, flags, options
):
    moving, fixed, names = (
        scan(axes, dtype),
        reference(axes),
        [f"{name}.{extension}" for name in ("in", "like", "warp", "out")],
    )
    for image, name in zip([moving, fixed, field(axes)], names, strict=False):
        sitk.WriteImage(image, name)
    sitk.WriteTransform(affine(axes), "affine.mat")
    both = sitk.CompositeTransform([affine(axes), sitk.DisplacementFieldTransform(field(axes))])
    expected = sitk.Resample(moving, fixed, both, theirs)
    assert 0.1 < (sitk.GetArrayFromImage(expected) == 0).mean() < 0.9

    command(
        "warp",
        names[0],
        "-o",
        names[3],
        "--like",
        names[1],
        "--transform",
        names[2],
        "--transform",
        "affine.mat",
        *flags,
    )
    assert_alike(sitk.ReadImage(names[3]), expected)
    for transforms in both, [names[2], "affine.mat"], [field(axes), affine(axes)]:
        assert_alike(trilerp.warp(moving, like=fixed, transforms=transforms, **options), expected)
    if (extension, axes) == ("nii.gz", 3):
        moved = trilerp.warp(nibabel.load(names[0]), like=nibabel.load(names[1]), transforms=both, **options)
        nibabel.save(moved, "nibabel.nii")
        assert_alike(sitk.ReadImage("nibabel.nii"), expected)


def zyx():
    transform = sitk.Euler3DTransform((1, 2, 3), 0.1, 0.2, 0.3)
    transform.SetComputeZYX(True)
    return transform


@pytest.mark.parametrize("extension", ["tfm", "txt", "mat"])
@pytest.mark.parametrize(
    "transform",
    [
        sitk.TranslationTransform(3, (1, -2, 0.3)),
        sitk.ScaleTransform(3, (1.1, 0.9, 1.2)),
        sitk.Euler3DTransform((1, 2, 3), 0.1, 0.2, 0.3, (1, 0, -1)),
        zyx(),
        sitk.VersorRigid3DTransform((1, 2, 3), 0.3, (1, 0, -1), (2, 1, 0)),
        sitk.Similarity3DTransform(1.1, (3, 2, 1), 0.3, (1, 0, -1), (2, 1, 0)),
        sitk.Similarity2DTransform(1.1, 0.3, (1, -1), (2, 1)),
        sitk.Euler2DTransform((2, 1), 0.3, (1, -1)),
        sitk.CompositeTransform([affine(), zyx()]),
    ],
    ids=lambda transform: transform.GetName(),
)
def test_each_kind_of_affine_file_is_read_and_inverted(tmp_path, transform, extension):
    if extension == "mat" and transform.GetName() == "CompositeTransform":
        pytest.skip("ITK does not write these")
    path, moving = tmp_path / f"a, b.{extension}", scan(transform.GetDimension())
    sitk.WriteTransform(transform, path)
    assert_alike(trilerp.warp(moving, transforms=path), sitk.Resample(moving, transform))
    assert_alike(
        trilerp.warp(moving, transforms=f"[{path},1]"), sitk.Resample(moving, transform.GetInverse())
    )


def test_a_transform_of_the_wrong_kind_is_refused_by_name(command):
    sitk.WriteImage(scan(), "in.nii")
    sitk.WriteImage(field(), "warp.nii")
    sitk.WriteTransform(affine(2), "flat.tfm")
    sitk.WriteTransform(affine(), "whole.h5")
    sitk.WriteTransform(sitk.BSplineTransformInitializer(scan(), (2, 2, 2)), "spline.tfm")
    np.savetxt("fsl.mat", np.eye(4))
    nibabel.save(nibabel.Nifti1Image(np.zeros((4, 4, 4, 3), "f4"), np.eye(4)), "fsl.nii")
    for name, cause in [
        ("flat.tfm", "flat.tfm is 2D"),
        ("whole.h5", "HDF5"),
        ("spline.tfm", "BSplineTransform"),
        ("fsl.mat", "bare matrix"),
        ("fsl.nii", "no vector for each voxel"),
        ("in.nii", "no vector for each voxel"),
        ("[warp.nii,1]", "cannot be inverted"),
    ]:
        assert cause in command("warp", "in.nii", "-o", "out.nii", "--transform", name, status=1)


@pytest.mark.parametrize("extension", ["nrrd", "nhdr", "mha", "mhd"])
@pytest.mark.parametrize(
    "image", [scan(dtype="i2"), scan(2, "u8"), field()], ids=["volume", "picture", "vectors"]
)
@pytest.mark.parametrize("compresses", [False, True])
def test_nrrd_and_metaimage_keep_their_numbers_and_geometry(command, extension, image, compresses):
    sitk.WriteImage(image, f"in.{extension}", compresses)
    for other in "nrrd", "mhd":
        command(
            "warp",
            f"in.{extension}",
            "-o",
            f"out.{other}",
            "--rotate",
            0,
            *["--compress", "deflate"] * compresses,
        )
        assert_alike(sitk.ReadImage(f"out.{other}"), image, 0)


def test_a_nrrd_may_be_typed_by_hand_and_one_that_claims_too_much_is_refused(command):
    header = "NRRD0005\r\n# A comment\r\ntype: short\r\ndimension: 3\r\nsizes: {}\r\nspace: RAS\r\nencoding: {}\r\nendian: big\r\n"
    header += "space directions: (0, 2, 0) (3,0,0) (0,0,1)\r\nspace origin: (1,2,3)\r\n\r\n"
    Path("in.nrrd").write_bytes(header.format("2 1 2", "ascii").encode() + b"1 -2\r\n3 4\r\n")
    command("warp", "in.nrrd", "-o", "out.nii", "--rotate", 0)
    assert_alike(sitk.ReadImage("out.nii"), sitk.ReadImage("in.nrrd"), 0)
    Path("in.nrrd").write_bytes(header.format("2 1 2", "raw").encode() + struct.pack(">4h", 1, -2, 3, 4))
    assert command("sample", "in.nrrd", "--at", "1,0,0").strip() == "-2"
    for encoding in "raw", "gzip", "ascii":
        Path("in.nrrd").write_bytes(header.format("90000 90000 90000", encoding).encode() + bytes(9))
        assert "more than it holds" in command("info", "in.nrrd", status=1)


@pytest.mark.parametrize(
    ("kind", "name"),
    [(nibabel.Nifti2Image, "in.nii.gz"), (nibabel.Nifti1Pair, "in.hdr"), (nibabel.Nifti2Pair, "in.img.gz")],
)
@pytest.mark.parametrize("order", "<>")
def test_nifti_2_and_pairs_are_read(command, kind, name, order):
    data, world = (
        np.arange(2 * 5 * 6 * 7, dtype="i2").reshape(5, 6, 7, 2),
        np.array([[0, 2, 0, 1], [3, 0, 0, 2], [0, 0, 4, 3], [0, 0, 0, 1.0]]),
    )
    image = kind(data, world, kind.header_class(endianness=order), dtype="i2")
    nibabel.save(image, name)
    command("warp", name, "-o", "out.nii", "--like", name)
    assert_array_equal(nibabel.load("out.nii").dataobj, data)
    assert_array_equal(nibabel.load("out.nii").affine, world)


@pytest.mark.parametrize("sides", [(1.0, 1.0, 1.0), (0.7, 2.5, 1.3)])
def test_a_new_spacing_covers_the_same_extent(command, sides):
    moving = scan()
    sitk.WriteImage(moving, "in.mha")
    command("warp", "in.mha", "-o", "out.mha", "--spacing", "x".join(map(str, sides)))
    even = sitk.ReadImage("out.mha")
    assert_allclose(even.GetSpacing(), sides)
    assert (
        abs(np.multiply(even.GetSize(), sides) - np.multiply(moving.GetSize(), moving.GetSpacing()))
        <= np.divide(sides, 2)
    ).all()
    centres = [
        image.TransformContinuousIndexToPhysicalPoint([(side - 1) / 2 for side in image.GetSize()])
        for image in (even, moving)
    ]
    assert_allclose(*centres)
    assert_alike(even, sitk.Resample(moving, even))
    assert_alike(trilerp.warp(moving, spacing=sides), even)


def test_grids_that_do_not_meet_get_a_note(command):
    far = reference()
    far.SetOrigin((500, 0, 0))
    sitk.WriteImage(scan(), "in.nii")
    sitk.WriteImage(far, "far.nii")
    assert "do not meet" in command("warp", "in.nii", "-o", "out.nii", "--like", "far.nii")
    with pytest.warns(UserWarning, match="do not meet"):
        trilerp.warp(scan(), like=far)


def test_a_rigid_qform_survives_a_turn_beside_an_sform_that_stretches(command):
    image = nibabel.Nifti1Image(np.zeros((8, 8, 4), "f4"), None)
    image.set_sform([[1.1, 0, 0, 0], [0, 0.86, -0.27, 0], [0, 0.3, 0.96, 0], [0, 0, 0, 1]], 4)
    image.set_qform(np.eye(4), 1)
    nibabel.save(image, "in.nii")
    command("warp", "in.nii", "-o", "out.nii", "--rotate", 20)
    assert nibabel.load("out.nii").header["qform_code"] == 1 and sitk.ReadImage("out.nii").GetSize() == (
        8,
        8,
        4,
    )


@pytest.mark.parametrize("origin", [(-3.3, 1.7, 5), (-90, -126, -72)])
def test_halved_labels_round_their_ties_up(command, origin):
    labels = np.random.default_rng(3).integers(0, 99, (8, 8, 8), "u1")
    image = placed(labels, (0.7, 0.7, 0.7), origin, (0, 0, 0))
    halved = trilerp.warp(image, spacing=1.4, labels=True)
    sitk.WriteImage(image, "fine.nii")
    sitk.WriteImage(halved, "coarse.nii")
    command("warp", "fine.nii", "-o", "out.nii", "--like", "coarse.nii", "--labels")
    for result in halved, trilerp.warp(image, like=halved, labels=True), sitk.ReadImage("out.nii"):
        assert_array_equal(sitk.GetArrayFromImage(result), labels[1::2, 1::2, 1::2])


def test_a_flat_nifti_stays_flat_and_takes_its_references_world(command):
    sitk.WriteImage(scan(2), "moving.nii")
    sitk.WriteImage(reference(2), "fixed.nii")
    fixed = nibabel.load("fixed.nii")
    fixed.set_sform(fixed.affine, "mni")
    moved = trilerp.warp(nibabel.load("moving.nii"), like=fixed, transforms=affine(2))
    assert moved.header["sform_code"] == 4
    nibabel.save(moved, "moved.nii")
    assert_alike(sitk.ReadImage("moved.nii"), sitk.Resample(scan(2), reference(2), affine(2)))


@pytest.mark.parametrize(
    ("lines", "status", "words"),
    [
        ("spacings: -1 2", 0, "signs of its `spacings`"),
        ("spacings: 1 2\naxis mins: 3 4", 0, "`axis mins`"),
        ("space dimension: 2\nspace directions: (1,0) (0,1)\nspace origin: (1,5,2,5)", 1, "decimal mark"),
        ("space: right-anterior-inferior\nspace directions: (1,0,0) (0,1,0)", 1, "NRRD does not have"),
        ("content: a\rb", 1, "carriage returns"),
    ],
)
def test_what_a_nrrd_says_of_its_place_is_never_dropped_in_silence(command, lines, status, words):
    Path("in.nrrd").write_bytes(
        f"NRRD0004\ntype: uint8\ndimension: 2\nsizes: 2 2\nencoding: raw\n{lines}\n\nabcd".encode()
    )
    assert words in command("info", "in.nrrd", status=status)


def test_a_metaimages_header_size_counts_from_its_start(command):
    header = b"NDims = 2\nDimSize = 2 2\nElementType = MET_UCHAR\nHeaderSize = 200\nElementDataFile = LOCAL\n"
    Path("in.mha").write_bytes(header.ljust(200) + b"abcd")
    command("warp", "in.mha", "-o", "out.npy", "--rotate", 0)
    assert_array_equal(np.load("out.npy"), sitk.GetArrayFromImage(sitk.ReadImage("in.mha")))


def test_a_nifti_with_no_place_gets_a_note_beside_one_that_has_one(command):
    nibabel.save(nibabel.Nifti1Image(np.ones((4, 4, 4), "u1"), None), "in.nii")
    sitk.WriteImage(reference(), "like.mha")
    assert "neither a qform nor an sform" in command("warp", "in.nii", "-o", "out.nii", "--like", "like.mha")


@pytest.mark.parametrize("axes", [2, 3])
@pytest.mark.parametrize("shape", [(13, 12, 15), (9, 14, 11)])
def test_a_field_on_the_outputs_own_grid_may_end_before_it(axes, shape):
    vectors = np.random.default_rng(4).normal(0, 1.5, (*shape[-axes:], axes))
    image = placed(vectors, (1.3, 1.4, 1.7), (-7, -9, -11), (-0.1, 0.15, 0.05), is_vector=True)
    both = sitk.CompositeTransform([affine(axes), sitk.DisplacementFieldTransform(image)])
    assert_alike(
        trilerp.warp(scan(axes), like=reference(axes), transforms=both),
        sitk.Resample(scan(axes), reference(axes), both),
    )
