"""A call whose signature has been seen replays its launches. It must still do all that a first call does."""

import sys

import numpy as np
import pytest
import scipy.ndimage
from numpy.testing import assert_allclose, assert_array_equal

import trilerp
from trilerp import ndimage

RANDOM = np.random.default_rng(15)
SCALE = trilerp.Kernel("""
    struct Line { gain: f32, bias: f32 }
    override SIGN = 1.0;
    var<uniform> line: Line;
    var<uniform> extra: f32;
    var<storage> x: array<f32>;
    var<storage, read_write> y: array<f32>;
    @compute @workgroup_size(4) fn main(@builtin(global_invocation_id) id: vec3u) {
        y[id.x] = SIGN * (line.gain * x[id.x] + line.bias + extra);
    }""")


@pytest.fixture(autouse=True)
def native_code(monkeypatch):
    """The interpreter's launches are not recorded."""
    monkeypatch.setenv("TRILERP_DEVICE", "cpu")


def takes_the_long_way(call):
    names = set()
    sys.setprofile(lambda frame, *_: names.add(frame.f_code.co_qualname))
    try:
        call()
    finally:
        sys.setprofile(None)
    return "Call.__init__" in names


def noise(*shape):
    return RANDOM.random(shape, "f4")


def special_matrices():
    """Each changes the plan: an axis is left alone, nothing is blended, or the source is cropped."""
    yield from [(np.eye(2), 0), (np.eye(2), (0, 0.5)), (np.eye(2), (0.5, 0)), (np.eye(2), (2, -3))]
    yield from [(np.eye(2)[::-1], 0.25), (np.diag([0.1, 0.1]), 3), (np.diag([0.1, 0.1]), 40), ([0.5, 1], 0)]
    yield from [
        ([[1, 0.5], [0, 1]], 0),
        ([[1, 0], [0.5, 1]], 0),
        (np.zeros((2, 2)), 4.5),
        ([0.7, 1.1], (1, 2)),
    ]


@pytest.mark.parametrize(("order", "mode"), [(0, "mirror"), (1, "constant"), (3, "constant"), (3, "nearest")])
def test_each_matrix_and_array_gets_its_own_result(order, mode):
    general = [(np.eye(2) + RANDOM.normal(0, 0.3, (2, 2)), RANDOM.normal(0, 9, 2)) for _ in range(8)]
    for matrix, offset in 2 * [*general, *special_matrices()]:
        image = noise(70, 80)
        ours, theirs = (
            module.affine_transform(image, matrix, offset, order=order, mode=mode)
            for module in (ndimage, scipy.ndimage)
        )
        assert_allclose(ours, theirs, atol=1e-5)


@pytest.mark.parametrize(
    "call",
    [
        lambda: ndimage.map_coordinates(
            noise(9, 9), 9 * noise(2, 10), output="f8", device=trilerp.Device("cpu")
        ),
        lambda: ndimage.rotate(noise(9, 9, 3), RANDOM.uniform(10, 80), reshape=False, cval=np.float32(2)),
        lambda: ndimage.zoom(noise(80, 90), 1.5, output=noise(120, 135), order=1),
        lambda: ndimage.spline_filter(noise(9, 9)[::-1]),
        lambda: trilerp.resample(noise(2, 5, 9, 9), matrices=noise(2, 2, 3)),
        lambda: SCALE.launch(4)(line={"gain": RANDOM.random(), "bias": 0}, extra=1, x=noise(4), y=noise(4)),
    ],
)
def test_a_second_call_makes_no_plan(call):
    call()
    assert not takes_the_long_way(call)


def test_layout_and_settings_are_part_of_the_signature():
    parent, points = noise(40, 41), 30 * noise(2, 50) - 5
    views = [
        parent[:20, :20],
        parent[1:21, 1:21],
        parent[::2, :40:2],
        parent[19::-1, :20],
        parent[:20, :20].T,
    ]
    for view in 2 * [*views, views[0].astype("f8"), views[0].astype(">f4")]:
        for options in [{}, {"cval": 1}, {"cval": np.array(2.0)}, {"cval": np.array(3.0)}, {"output": "f8"}]:
            ours, theirs = (
                module.map_coordinates(view, points, order=1, **options)
                for module in (ndimage, scipy.ndimage)
            )
            assert ours.itemsize == theirs.itemsize
            assert_allclose(ours, theirs, atol=1e-6)


def test_a_seen_signature_is_still_checked():
    image, output = noise(16, 16), noise(16, 16)
    expected = ndimage.shift(image, 1.5, output, order=1).copy()
    assert_array_equal(ndimage.shift(image, 1.5, image, order=1), expected)
    output.flags.writeable = False
    with pytest.raises(ValueError, match="read-only"):
        ndimage.shift(image, 1.5, output, order=1)

    launch, x = SCALE.launch(4), noise(4)
    launch(line=[1, 0], extra=0, x=x, y=noise(4))
    with pytest.raises(ValueError, match="overlap"):
        launch(line=[1, 0], extra=0, x=x, y=x)
    with pytest.raises(ValueError, match=r"line\.bias"):
        launch(line={"gain": 1}, extra=0, x=x, y=noise(4))
    with pytest.raises(ValueError, match="`extra` holds f32"):
        launch(line=[1, 0], extra=1e300, x=x, y=noise(4))


def test_a_launch_takes_new_values():
    for gain, sign in 2 * [(2, 1), (3, 1), (3, -1)]:
        x, y = noise(8)[:: gain - 1][:4], noise(4)
        SCALE.launch(4)(line={"bias": 0, "gain": gain}, extra=np.float32(0), SIGN=sign, x=x, y=y)
        assert_array_equal(y, sign * gain * x)


def test_the_default_device_may_change(monkeypatch):
    image = noise(5, 6)
    ndimage.shift(image, 0.5)
    monkeypatch.setenv("TRILERP_DEVICE", "abacus")
    with pytest.raises(ValueError, match="abacus"):
        ndimage.shift(image, 0.5)


def test_each_call_warns():
    for _ in range(2):
        with pytest.warns(UserWarning, match="not affine") as caught:
            trilerp.resample(noise(1, 1, 4), matrices=np.ones((1, 2, 2)))
        assert caught[0].filename == __file__
