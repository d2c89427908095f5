"""`trilerp.ndimage` and `trilerp.resample` against SciPy."""

import inspect
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage as theirs

import trilerp
from trilerp import ndimage as ours

MODES = ["constant", "grid-constant", "nearest", "reflect", "grid-mirror", "mirror", "wrap", "grid-wrap"]
TYPES = ["u1", "i1", "u2", ">i2", "u4", "i4", "u8", "i8", "f4", "f8", ">f8", "c8", "c16"]


def noise(shape, dtype="f8", seed=0):
    real, imaginary = np.random.default_rng(seed).random((2, *shape)) * 100
    return np.asarray(real + 1j * imaginary if np.dtype(dtype).kind == "c" else real).astype(dtype)


def test_scipys_own_tests_pass(tmp_path):
    found = tmp_path / "outcomes.json"
    paths = os.pathsep.join([str(Path(__file__).parent), *sys.path])
    arguments = (
        "-m pytest -q -p scipy_suite -p no:cacheprovider --pyargs scipy.ndimage.tests.test_interpolation"
    )
    environment = {**os.environ, "PYTHONPATH": paths, "OUTCOMES": str(found)}
    ended = subprocess.run(
        [sys.executable, *arguments.split()],
        cwd=tmp_path,
        env=environment,
        check=False,
        capture_output=True,
        text=True,
    )
    outcomes = json.loads(found.read_text())
    assert len(outcomes) > 700
    assert [name for name, outcome in outcomes.items() if outcome == "failed"] == [], ended.stdout[-3000:]


@pytest.mark.parametrize("name", ours.__all__)
def test_signatures_are_scipys(name):
    def described(module):
        parameters = inspect.signature(getattr(module, name)).parameters.values()
        return [(each.name, each.kind, each.default) for each in parameters if each.name != "device"]

    assert described(ours) == described(theirs)


def assert_like_scipy(actual, expected, order, mode):
    """For values of up to a few hundred."""
    assert (actual.shape, actual.dtype) == (expected.shape, expected.dtype)
    # SciPy's prefilter is itself off where it pads by 12 texels, and where it reflects a short axis.
    scipys_error = 2e-2 if order > 1 and mode in ("nearest", "grid-constant", "reflect", "grid-mirror") else 0
    if expected.dtype.kind in "iu":
        # A value that close to a half may round either way.
        differences = np.abs(actual.astype(float) - expected)
        assert differences.max(initial=0) <= 1 and (order > 0 or not differences.any())
    else:
        rounding = 500 * 100 * np.finfo(expected.dtype).eps
        assert_allclose(actual, expected, rtol=0, atol=rounding + scipys_error)


@st.composite
def calls(draw):
    order, mode = draw(st.integers(0, 5)), draw(st.sampled_from(MODES))
    # On shorter axes, SciPy's spline misses the data itself by more than is allowed here.
    shortest = 7 if order > 3 and mode in ("nearest", "reflect", "grid-mirror") else 4
    shape = tuple(draw(st.lists(st.integers(shortest, 9), min_size=1, max_size=3)))
    rank = len(shape)
    # Quarters fall on edges and ties, and thirds just beside them.
    number = st.integers(-30, 30).map(lambda n: n / 4) | st.integers(-30, 30).map(lambda n: n / 3)

    def numbers(*sides):
        count = int(np.prod(sides))
        return np.reshape(draw(st.lists(number, min_size=count, max_size=count)), sides)

    name = draw(
        st.sampled_from(
            ["map_coordinates", "affine_transform", "diagonal", "shift", "zoom", "rotate"][: 5 + (rank > 1)]
        )
    )
    options = {}
    if name == "map_coordinates":
        arguments = [numbers(rank, 3, 2) * 2]
    elif name == "affine_transform":
        arguments = [numbers(rank, rank) / 4, numbers(rank)]
    elif name == "diagonal":
        name, arguments = "affine_transform", [np.abs(numbers(rank)) / 4 + 0.25, numbers(rank)]
    elif name == "shift":
        arguments = [numbers(rank)]
    elif name == "zoom":
        arguments, options = [np.abs(numbers(rank)) / 4 + 0.25], {"grid_mode": draw(st.booleans())}
    else:
        angle = draw(st.sampled_from([0, 90, -180, 17.3, -100.1, 222.2]))
        arguments = [angle, draw(st.permutations(range(rank)))[:2], draw(st.booleans())]
    data = noise(shape, draw(st.sampled_from(TYPES)), draw(st.integers(0, 9)))
    if data.dtype.kind == "c":
        # SciPy 1.17 ignores it there.
        options.pop("grid_mode", None)
    data = draw(st.sampled_from([data, np.asfortranarray(data), np.flip(np.flip(data).copy())]))
    options |= {"order": order, "mode": mode}
    return (
        name,
        [data, *arguments],
        options | {"cval": draw(st.sampled_from([0, 7.25])), "prefilter": draw(st.booleans())},
    )


@pytest.mark.filterwarnings("ignore:It is recommended", "ignore:The behavior of affine_transform")
@settings(max_examples=int(os.environ.get("EXAMPLES", "400")), derandomize=True, deadline=None, database=None)
@given(calls())
def test_random_calls_are_scipys(call):
    name, arguments, options = call
    actual, expected = (getattr(module, name)(*arguments, **options) for module in (ours, theirs))
    assert_like_scipy(actual, expected, options["order"], options["mode"])


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("order", [2, 3, 4, 5])
def test_the_prefilter_is_scipys_to_the_last_digits(order, mode):
    data = noise((40, 1, 33))
    assert_allclose(
        ours.spline_filter(data, order, mode=mode), theirs.spline_filter(data, order, mode=mode), atol=1e-10
    )


def test_integers_round_as_in_scipy():
    data = np.int16([-3, -2, 1, 2, 5, 0])
    assert_array_equal(ours.shift(data, 0.5, order=1), theirs.shift(data, 0.5, order=1))
    for output in [np.int32, None]:
        stack = noise((5, 6), "i4")
        assert_array_equal(
            ours.spline_filter(stack, output=output), theirs.spline_filter(stack, output=output), strict=True
        )
    assert_array_equal(ours.shift(data > 0, 0.3, order=1), theirs.shift(data > 0, 0.3, order=1), strict=True)
    labels = np.uint64([2**64 - 1, 2**53 + 1, 5])
    assert ours.shift(labels, 1.2, order=0, cval=9).tolist() == [9, 9, 2**53 + 1]


def test_any_number_of_axes_may_be_untouched():
    data = noise((2, 5, 3, 6, 9, 4), "f4")
    for name, arguments in [
        ("zoom", [(1, 1.5, 1, 0.7, 1, 2)]),
        ("rotate", [31, (1, 3)]),
        ("shift", [(0, 0.5, 0, 0, 0, 0)]),
    ]:
        assert_like_scipy(
            getattr(ours, name)(data, *arguments, order=1),
            getattr(theirs, name)(data, *arguments, order=1),
            1,
            "",
        )


def test_an_output_may_be_strided_big_endian_or_the_input():
    data = noise((8, 10))
    expected, wide, swapped = theirs.shift(data, 1.5, order=1), np.zeros((8, 20)), np.zeros((8, 10), ">f4")
    for output in [wide[:, ::-2], swapped, data]:
        assert ours.shift(data, 1.5, output, order=1) is output
        assert_allclose(output, expected, rtol=1e-6)
    assert not wide[:, ::2].any()


def test_arrays_may_be_empty_or_have_no_axes():
    assert ours.zoom(np.ones((0, 3)), 2).shape == (0, 6)
    assert ours.map_coordinates(np.ones((2, 3)), np.zeros((2, 0))).shape == (0,)
    assert_array_equal(ours.spline_filter(np.array(3)), theirs.spline_filter(np.array(3)), strict=True)
    assert_array_equal(ours.zoom(np.ones(2), np.array(2.0), order=np.array(1)), np.ones(4))


@pytest.mark.parametrize(
    ("options", "error", "name"),
    [
        ({"order": 6}, ValueError, "order"),
        ({"order": 1.5}, TypeError, "order"),
        ({"mode": "edge"}, ValueError, "mode"),
        ({"cval": "red"}, TypeError, "cval"),
        ({"matrix": np.eye(4)}, ValueError, "matrix"),
        ({"matrix": [[1, 0], [0, np.nan]]}, ValueError, "matrix"),
        ({"offset": [1, 2, 3]}, ValueError, "offset"),
        ({"output_shape": (-1, 2)}, ValueError, "output_shape"),
        ({"output": np.broadcast_to(0.0, (3, 3))}, ValueError, "output"),
        ({"input": np.array([["a"]])}, TypeError, "input"),
        ({"input": np.zeros((2, 2), object)}, TypeError, "input"),
        ({"input": 3.0}, ValueError, "input"),
    ],
)
def test_a_bad_argument_is_named(options, error, name):
    with pytest.raises(error, match=f"`{name}`"):
        ours.affine_transform(**{"input": np.ones((3, 3)), "matrix": np.eye(2), **options})


@pytest.mark.parametrize("order", [0, 1, 3])
@pytest.mark.parametrize("is_channel_last", [False, True])
def test_each_item_of_a_batch_has_its_own_map(order, is_channel_last):
    batch = (
        np.moveaxis(noise((2, 4, 5, 6, 9), "f4"), -1, 1) if is_channel_last else noise((2, 9, 4, 5, 6), "f4")
    )
    matrices = np.eye(4) + noise((2, 4, 4)) / 300 * [[1], [1], [1], [0]]
    coordinates = noise((2, 3, 7, 3), "f4") / 20
    by_matrix = trilerp.resample(batch, matrices=matrices, output_shape=(3, 4, 5), order=order, cval=-1)
    by_field = trilerp.resample(batch, coordinates=coordinates, order=order, mode="mirror")
    for item, channel in np.ndindex(2, 9):
        expected = theirs.affine_transform(
            batch[item, channel], matrices[item], 0, (3, 4, 5), order=order, cval=-1
        )
        assert_like_scipy(by_matrix[item, channel], expected, order, "constant")
        expected = theirs.map_coordinates(batch[item, channel], coordinates[item], order=order, mode="mirror")
        assert_like_scipy(by_field[item, channel], expected, order, "mirror")


def test_an_array_that_needs_gradients_is_refused():
    class Tensor:
        requires_grad, shape, dtype, __dlpack__ = True, (1, 1, 2), np.dtype("f4"), None

    with pytest.raises(ValueError, match="`input` requires gradients"):
        trilerp.resample(Tensor(), matrices=[[[1, 0]]])


@pytest.mark.parametrize("order", range(2, 6))
def test_truncation_leaves_a_flat_area_as_it_is(order):
    for dtype in ["u1", "i2", "i4"]:
        flat = np.arange(128, dtype=dtype)[:, None].repeat(6, 1)
        assert np.array_equal(ours.spline_filter1d(flat, order, output=dtype), flat)
    assert ours.shift(np.ones((9, 9), bool), 0.3, order=order, mode="nearest").all()


def test_a_mirrored_point_just_past_a_tie_is_no_tie():
    arguments = np.arange(5.0), [[7.5, np.nextafter(7.5, 8)]]
    actual, expected = (
        module.map_coordinates(*arguments, order=0, mode="reflect") for module in (ours, theirs)
    )
    assert actual.tolist() == expected.tolist() == [2, 1]
