"""Files that other programs wrote go through `trilerp warp`, and those programs read what it writes."""

from pathlib import Path

import cv2
import nibabel
import numpy as np
import OpenEXR
import pytest
import skimage.data
import tifffile
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image, ImageCms, ImageOps

SKIMAGE = Path(skimage.data.__file__).parent
NIBABEL = Path(nibabel.__file__).parent / "tests" / "data"
SAME = ("--rotate", 0)
PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


def noise(shape, dtype):
    random = np.random.default_rng(1)
    if np.dtype(dtype).kind in "iu":
        return random.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype=dtype)
    return (random.random(shape) * 2).astype(dtype)


def assert_same(actual, expected):
    assert (actual.dtype.name, actual.shape) == (expected.dtype.name, expected.shape)
    assert_array_equal(actual, expected)


def is_nifti_1(path):
    return type(nibabel.load(path)) is nibabel.Nifti1Image


@pytest.mark.parametrize("path", [*SKIMAGE.glob("*.png"), *SKIMAGE.glob("*.jpg")], ids=lambda path: path.name)
def test_scikit_images_pictures_are_unchanged(command, path):
    command("warp", path, "-o", "out.png", *SAME)
    assert_same(cv2.imread("out.png", cv2.IMREAD_UNCHANGED), cv2.imread(path, cv2.IMREAD_UNCHANGED))
    with Image.open("out.png") as written, Image.open(path) as original:
        assert_same(np.asarray(written), np.asarray(original))
        assert written.info.get("icc_profile") == original.info.get("icc_profile")


@pytest.mark.parametrize("path", list(SKIMAGE.glob("*.tif")), ids=lambda path: path.name)
def test_scikit_images_tiffs_are_unchanged(command, path):
    command("warp", path, "-o", "out.tif", *SAME)
    assert_same(tifffile.imread("out.tif"), tifffile.imread(path))


@pytest.mark.parametrize("path", list(filter(is_nifti_1, NIBABEL.glob("*.nii*"))), ids=lambda path: path.name)
def test_nibabels_volumes_are_unchanged(command, path):
    command("warp", path, "-o", path.name, *SAME, "--sampler", "cubic")
    written, original = nibabel.load(path.name), nibabel.load(path)
    assert_same(written.dataobj.get_unscaled(), original.dataobj.get_unscaled())
    assert_same(written.get_fdata(), original.get_fdata())
    assert_array_equal(written.affine, original.affine)
    assert_allclose(written.header.get_zooms(), original.header.get_zooms(), rtol=1e-6)
    assert written.header.extensions == original.header.extensions
    assert written.header["qform_code"] == original.header["qform_code"]
    if original.header["qform_code"]:
        assert_allclose(written.get_qform(), original.get_qform(), atol=1e-5)


@pytest.mark.parametrize(
    "dtype", ["?", "u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f2", "f4", "f8", "c8", "c16"]
)
def test_a_npy_keeps_its_type_in_either_order(command, dtype):
    data = noise((7, 6), dtype) * (1 + 2j) if dtype[0] == "c" else noise((7, 6), dtype)
    np.save("in.npy", np.asfortranarray(data.astype(">" + dtype)))
    command("warp", "in.npy", "-o", "out.npy", "--rotate", 90, "--expand")
    assert_same(np.load("out.npy"), np.rot90(data))


@pytest.mark.parametrize(
    ("shape", "dtype", "options"),
    [
        ((37, 50), "u1", {"compression": "lzw", "predictor": True}),
        ((37, 50), "i2", {"compression": "zlib", "tile": (16, 32), "byteorder": ">"}),
        ((5, 37, 50), "u4", {"compression": "packbits", "bigtiff": True}),
        ((5, 37, 50), "i8", {"rowsperstrip": 5}),
        ((37, 50), "f2", {}),
        (
            (37, 50, 3),
            "f4",
            {"photometric": "rgb", "compression": "zlib", "predictor": True, "tile": (16, 16)},
        ),
        ((37, 50, 4), "u2", {"photometric": "rgb", "extrasamples": ["unassalpha"]}),
        ((37, 50, 6), "u2", {"photometric": "minisblack", "planarconfig": "contig"}),
        ((2, 3, 5, 7, 9), "f8", {}),
    ],
)
def test_a_tiff_keeps_its_type(command, shape, dtype, options):
    tifffile.imwrite("in.tif", noise(shape, dtype), **options)
    command("warp", "in.tif", "-o", "out.tif", *SAME)
    assert_same(tifffile.imread("out.tif"), noise(shape, dtype))


@pytest.mark.parametrize("options", [{}, {"tile": (16, 16)}, {"rowsperstrip": 8, "compression": "zlib"}])
def test_planes_become_channels(command, options):
    for planes in [
        np.arange(1, 7, dtype="u1").reshape(3, 1, 2),
        noise((3, 32, 48), "u2"),
        noise((3, 37, 50), "u1"),
    ]:
        tifffile.imwrite("in.tif", planes, photometric="rgb", planarconfig="separate", **options)
        command("warp", "in.tif", "-o", "out.npy", *SAME)
        assert_same(np.load("out.npy"), np.moveaxis(planes, 0, -1))
        command("warp", "in.tif", "-o", "out.tif", *SAME)
        assert_same(tifffile.imread("out.tif"), planes)


def test_a_tiff_of_jpeg_tiles_has_its_colours(command):
    tifffile.imwrite("in.tif", skimage.data.chelsea(), compression="jpeg", tile=(64, 64))
    command("warp", "in.tif", "-o", "out.npy", *SAME)
    assert np.abs(np.load("out.npy").astype(int) - tifffile.imread("in.tif")).mean() < 1


def test_a_microscopes_stack_keeps_its_channels_frames_and_spacing(command):
    data = noise((2, 4, 3, 6, 8), "u2")
    about = {"axes": "TZCYX", "spacing": 2.0, "unit": "um"}
    tifffile.imwrite("imagej.tif", data, imagej=True, resolution=(4, 4), metadata=about)
    command("warp", "imagej.tif", "-o", "out.tif", "--resize", "16x6x8", "--labels")
    with tifffile.TiffFile("out.tif") as written:
        assert written.series[0].axes == "TZCYX"
        assert_same(written.asarray(), data.repeat(2, 1).repeat(2, 4))
        assert (written.imagej_metadata["spacing"], written.imagej_metadata["unit"]) == (1, "um")
        assert written.pages[0].resolution == (8, 4)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_jpeg_is_upright(command, orientation):
    exif = Image.Exif()
    exif[0x112] = orientation
    Image.fromarray(skimage.data.chelsea()[:37, :50]).save("in.jpg", exif=exif, progressive=orientation > 4)
    command("warp", "in.jpg", "-o", "out.npy", *SAME)
    with Image.open("in.jpg") as picture:
        upright = np.asarray(ImageOps.exif_transpose(picture))
    assert_same(np.load("out.npy"), upright)
    assert command("sample", "in.jpg", "--at", "3,20").split() == list(map(str, upright[20, 3]))


@pytest.mark.parametrize("first", ["png", "jpg", "tif"])
@pytest.mark.parametrize("second", ["png", "jpg", "tif"])
def test_a_profile_and_a_printed_size_survive(command, first, second):
    Image.fromarray(noise((20, 30, 3), "u1")).save(f"in.{first}", icc_profile=PROFILE, dpi=(300, 300))
    command("warp", f"in.{first}", "-o", f"out.{second}", "--resize", "15x40")
    with Image.open(f"out.{second}") as written:
        assert written.info["icc_profile"] == PROFILE
        assert_allclose(np.array(written.info["dpi"], float), (150, 600), rtol=1e-3)


def test_a_palette_gives_colours_or_with_labels_stays(command):
    picture = Image.fromarray(noise((5, 7), "u1") % 4).convert("P")
    picture.putpalette(range(10, 130, 10))
    picture.save("in.png", bits=2, transparency=1)
    command("warp", "in.png", "-o", "colours.png", *SAME)
    command("warp", "in.png", "-o", "labels.png", "--rotate", 180, "--labels")
    with (
        Image.open("in.png") as original,
        Image.open("colours.png") as colours,
        Image.open("labels.png") as labels,
    ):
        assert_same(np.asarray(colours), np.asarray(original.convert("RGBA")))
        assert_same(np.asarray(labels), np.asarray(original)[::-1, ::-1])
        assert labels.getpalette() == original.getpalette()


def test_an_exr_may_have_one_channel_and_a_window_off_the_origin(command):
    data, window = np.array([[1, 2], [3, 4]], "f2"), (np.array([-1, -1], "i4"), np.array([0, 0], "i4"))
    OpenEXR.File({"dataWindow": window}, {"Y": data}).write("in.exr")
    command("warp", "in.exr", "-o", "out.npy", *SAME)
    assert_same(np.load("out.npy"), data)
    command("warp", "in.exr", "-o", "out.exr", *SAME)
    written = OpenEXR.File("out.exr")
    assert_array_equal(written.header()["dataWindow"], window)
    assert_same(written.channels()["Y"].pixels, data)


@pytest.mark.parametrize("compression", ["ZIP", "PIZ", "RLE", "DWAA"])
def test_an_exr_keeps_each_channel_with_its_type(command, compression):
    types = {"R": "f2", "G": "f2", "B": "f2", "A": "f2", "Z": "f4", "id": "u4"}
    channels = {name: np.roll(noise((40, 50), dtype), ord(name[0])) for name, dtype in types.items()}
    OpenEXR.File({"compression": getattr(OpenEXR, f"{compression}_COMPRESSION")}, channels).write("in.exr")
    command("warp", "in.exr", "-o", "out.exr", "--rotate", 180)
    written, original = (
        OpenEXR.File(name, separate_channels=True).channels() for name in ["out.exr", "in.exr"]
    )
    for name, dtype in types.items():
        assert written[name].pixels.dtype == dtype
        # Decoders of the lossy DWA differ by a step of a half.
        assert_allclose(
            written[name].pixels, original[name].pixels[::-1, ::-1], rtol=4e-3 * (compression == "DWAA")
        )


def test_radiance_and_exr_have_red_first(command):
    cv2.imwrite("in.hdr", noise((20, 30, 3), "f4") * 100)
    original = cv2.imread("in.hdr", cv2.IMREAD_UNCHANGED)
    command("warp", "in.hdr", "-o", "out.hdr", *SAME)
    command("warp", "in.hdr", "-o", "out.exr", *SAME)
    assert_same(cv2.imread("out.hdr", cv2.IMREAD_UNCHANGED), original)
    assert_same(OpenEXR.File("out.exr").channels()["RGB"].pixels, original[..., ::-1])


@pytest.mark.parametrize("side", [64, 128, 256])
def test_lzw_tiles_that_end_in_long_runs_are_read(command, side):
    for picture in [skimage.data.chelsea(), skimage.data.clock(), skimage.data.cell()]:
        tifffile.imwrite("in.tif", picture, compression="lzw", tile=(side, side))
        command("warp", "in.tif", "-o", "out.npy", *SAME)
        assert_same(np.load("out.npy"), picture)


@pytest.mark.parametrize("name", ["in.tif", "in.ome.tif"])
@pytest.mark.parametrize("axes", ["ZCYX", "CZYX", "CTZYX", "ZTCYX", "CYX", "TYX"])
def test_named_axes_keep_their_order_and_only_space_is_resampled(command, name, axes):
    data = noise([{"T": 2, "C": 3, "Z": 5, "Y": 6, "X": 7}[axis] for axis in axes], "u2")
    tifffile.imwrite(name, data, photometric="minisblack", metadata={"axes": axes})
    command("warp", name, "-o", "out.tif", "--resize", "14x6x10" if "Z" in axes else "14x6", "--labels")
    with tifffile.TiffFile("out.tif") as written:
        assert (written.series[0].axes, written.is_ome) == (axes, "ome" in name)
        assert_same(
            written.asarray(), (data.repeat(2, axes.index("Z")) if "Z" in axes else data).repeat(2, -1)
        )


def test_ome_keeps_its_channel_names_and_steps(command):
    about = {"axes": "CZYX", "Channel": {"Name": ["a<b", "β"]}, "TimeIncrement": 5, "PhysicalSizeX": 0.25}
    tifffile.imwrite("in.ome.tif", noise((2, 5, 6, 8), "f4"), metadata=about | {"PhysicalSizeZ": 2})
    command("warp", "in.ome.tif", "-o", "out.ome.tif", "--resize", "4x6x10")
    with tifffile.TiffFile("out.ome.tif") as written:
        pixels = tifffile.xml2dict(written.ome_metadata)["OME"]["Image"]["Pixels"]
    assert [channel["Name"] for channel in pixels["Channel"]] == ["a<b", "β"]
    assert [pixels[name] for name in ["PhysicalSizeX", "PhysicalSizeZ", "TimeIncrement"]] == [0.5, 1, 5]


def test_no_distance_between_slices_is_made_up(command):
    tifffile.imwrite("in.tif", noise((5, 20, 20), "u1"), resolution=(5e4, 5e4), resolutionunit="centimeter")
    command("warp", "in.tif", "-o", "out.tif", "--resize", "10x10x5")
    with tifffile.TiffFile("out.tif") as written:
        assert not written.is_imagej
        assert written.pages[0].get_resolution("centimeter") == (2.5e4, 2.5e4)


@pytest.mark.parametrize(
    ("dtype", "options", "cause"),
    [
        ("u1", {"compression": "jpeg2000"}, "JPEG 2000, which trilerp does not read"),
        ("f4", {"photometric": "miniswhite"}, "white as 0"),
        ("c8", {}, "complex"),
    ],
)
def test_a_tiff_that_would_lose_values_is_refused(command, dtype, options, cause):
    tifffile.imwrite("in.tif", noise((5, 6, 7), dtype), **options)
    assert cause in command("warp", "in.tif", "-o", "out.tif", *SAME, status=1)


def test_a_png_is_upright(command):
    exif = Image.Exif()
    exif[0x112] = 6
    Image.fromarray(noise((5, 7), "u1")).save("in.png", exif=exif)
    command("warp", "in.png", "-o", "out.npy", *SAME)
    assert_same(np.load("out.npy"), np.rot90(noise((5, 7), "u1"), -1))
